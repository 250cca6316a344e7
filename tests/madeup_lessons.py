"""A made-up module in the form of Learn's pages. None of its text is Learn's."""

SITE = "https://learn.microsoft.com"
MODULE = f"{SITE}/training/modules/vpn"
# The order is the page's own, and not that of the numbers in the addresses.
TITLES = {
    "1-introduction": "Introduction",
    "5-gateways": "Choose a gateway",
    "3-exercise-tunnel": "Exercise - Build a tunnel",
    "4-knowledge-check": "Knowledge check",
    "4b-summary": "Summary",
}
LONG_COMMAND = "tunnel create --name branch-office --gateway north-gateway --peer 203.0.113.7 " + (
    "--shared-key-file ./keys/branch.key --retries 3"
)
GATEWAYS = rf"""A **gateway** ends a tunnel. Use one when speed &gt; 1 Gbps,
as in `List<T>` or max\_rate.

## Sizes

| Size | Tunnels | Best for |
| --- | --- | --- |
| Small | 10 | One office<br>and a shop |
| Large | 100 | A [campus](/en-us/demo/campus) |

Note

A small gateway cannot be enlarged.

::: zone pivot="text"

# [Command line](#tab/cli)

1. Make the tunnel.

    ```bash
    {LONG_COMMAND}
    if [ -f key ]; then
        echo "![not an image](x.png)"
    fi
    ```

[![Two offices joined by a tunnel.](media/offices.png)](media/offices-large.png#lightbox)

2. Test it with `vec![1]`.

::: zone-end

![The finished network.](../../shared/media/done.png)
"""
BODIES = {
    "1-introduction": "Two offices need one network.",
    "5-gateways": GATEWAYS,
    "3-exercise-tunnel": "[![Launch the lab](media/go.png)](https://lab.example/go?id=7)",
    "4-knowledge-check": (
        "1.\nWhat ends a tunnel?\n\nA gateway\n\nA zone\n\n2.\nWhich is larger?\n\nSmall\n\nLarge"
    ),
    "4b-summary": "You joined two offices.",
}


def module_page(address=MODULE + "/{}"):
    units = [f"- [{title}]({address.format(slug)})" for slug, title in TITLES.items()]
    return "\n".join(
        [
            "# Connect offices with a VPN\n\n## Learning objectives\n\n- Choose a gateway.\n",
            f"## Prerequisites\n\n- [Routing]({SITE}/training/modules/routing/1-introduction)\n",
            *units,
        ]
    )


def unit_page(slug, body=None, *, layout="ModuleUnit", module="vpn"):
    return f"""---
layout: {layout}
canonicalUrl: {SITE}/en-us/training/modules/{module}/{slug}
uid: demo.vpn.{slug}
unit_completion_type: {"quiz" if "check" in slug else "view"}
---

# {TITLES[slug]}

Completed

- 3 minutes

{BODIES[slug] if body is None else body}
"""


def serve(learn, module="vpn"):
    learn.module_pages[module] = module_page(f"{SITE}/training/modules/{module}/{{}}")
    learn.units |= {f"{module}/{slug}": unit_page(slug, module=module) for slug in TITLES}

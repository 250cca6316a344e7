"""A small made-up catalog in the Catalog API's shape, with today's titles and no popularity."""


def item(
    slug, title, folder, *, level="beginner", products=("azure",), roles=("developer",), **more
):
    return {
        "uid": f"demo.{slug}",
        "title": title,
        "url": f"https://learn.microsoft.com/en-us/training/{folder}/{slug}/?WT.mc_id=api_Demo",
        "summary": f"About {title}.",
        "levels": [level],
        "products": list(products),
        "roles": list(roles),
    } | more


def module(slug, title, minutes=30, **more):
    return item(slug, title, "modules", duration_in_minutes=minutes, **more)


def path(slug, title, modules, minutes=120, **more):
    uids = [f"demo.{slug}" for slug in modules]
    return item(slug, title, "paths", modules=uids, duration_in_minutes=minutes, **more)


def course(code, title, guide, **more):
    entries = [{"uid": f"demo.{slug}", "type": "module"} for slug in guide]
    fields = {"course_number": f"{code}T00", "duration_in_hours": 48, "study_guide": entries}
    return item(code.lower(), title, "courses", **fields | more)


def certification(slug, title, subtitle, **more):
    record = item(slug, title, "certifications", subtitle=subtitle, **more)
    del record["summary"]
    return record


def catalog():
    series = "Introduction to Cloud Infrastructure: Describe"
    network = {"level": "intermediate", "products": ["azure-virtual-network"]}
    power_bi = {"products": ["power-bi"], "roles": ["data-analyst"]}
    return {
        "modules": [
            module("crypto", "Introduction to cryptography on Azure", roles=["student"]),
            module("rust", "Set up Rust", roles=["student"]),
            module("cloud", "Describe cloud computing", 25),
            module("regions", "Describe regions and subscriptions", 45),
            module("costs", "Describe cost management", 40),
            module("vnets", "Plan virtual networks", 100, **network),
            module("vpn", "Connect offices with a VPN", 120, **network),
            module("dns", "Host private DNS zones", 50, **network),
            module(
                "firewall", "Filter traffic with a firewall", 300, **network | {"level": "advanced"}
            ),
            module("pods", "Run pods on Kubernetes", 35, products=["azure-kubernetes-service"]),
            module("helm", "Package Kubernetes apps with Helm", 70, level="advanced"),
            module("blobs", "Set lifecycle rules for blobs", 20, products=["azure-storage"]),
            module("entra", "Manage users in Microsoft Entra ID", products=["entra-id"]),
            module("bots", "Build bots with Power Virtual Agents", products=["power-platform"]),
            module("meetings", "Run meetings", products=["office-teams"]),
            module("reports", "Design reports in Power BI", 55, **power_bi),
            module("dax", "Write DAX measures", 65, **power_bi | {"level": "intermediate"}),
            module("csharp", "Loops in C#", products=["dotnet"]),
            module("cpp", "Loops in C++", products=["vs"]),
            module("fsharp", "Loops in F#", products=["vs"]),
            module("dotnet", "Publish a .NET app", products=["dotnet"]),
            module("banking", "Reconcile banking records", products=["dynamics-365"]),
            module("regression", "Regression in machine learning"),
            module("automl", "Automated machine learning", products=["azure-machine-learning"]),
            module("triggers", "Choose triggers for a function", products=["azure-functions"]),
        ],
        "learningPaths": [
            path("openai", "Introduction to Azure OpenAI", ["crypto", "rust"], roles=["student"]),
            path("third", f"{series} Azure management and governance", ["costs"]),
            path("second", f"{series} Azure architecture and services", ["regions"]),
            path("first", f"{series} cloud concepts", ["cloud"]),
            path("networks", "Build networks", ["vnets", "vpn", "lost", "dns"], 270, **network),
            path("analytics", "Analyze data with Power BI", ["dax", "reports"], **power_bi),
        ],
        "courses": [
            course("AZ-700", "Network Engineer", ["firewall", "networks", "vpn", "gone"]),
            course("PL-300", "Data Analyst", ["reports", "dax"], exam="exam.pl-300", **power_bi),
            course("SC-300", "SC-300 in a classroom", ["vanished"]),
        ],
        "certifications": [
            certification(
                "old",
                "Pipeline Associate",
                '<div class="WARNING"><p>This certification has been retired.</p></div>',
            ),
            certification(
                "ending",
                "Pipeline Expert",
                "<p>This certification will retire on March 1, 2199.</p>",
            ),
            certification("live", "Pipeline Specialty", "<p>It replaces one that was retired.</p>"),
        ],
        "exams": [item("exam", "Dummy", "exams", uid="exam.du-mmy")],
        "levels": [
            {"id": level, "name": level.title()}
            for level in ("beginner", "intermediate", "advanced")
        ],
        "roles": [
            {"id": role, "name": role.replace("-", " ").title()}
            for role in ("developer", "student", "data-analyst")
        ],
        "products": [
            _family("azure", "Azure", "azure-storage", "azure-virtual-network", "azure-functions"),
            _family("power-platform", "Power Platform")
            | {"children": [{"id": "power-bi", "name": "Power BI"}]},
            _family("office-teams", "Teams"),
            _family("entra-id", "Microsoft Entra ID"),
            _family("dynamics-365", "Dynamics 365"),
            _family("dotnet", ".NET"),
        ],
    }


def _family(tag, name, *children):
    tags = [
        {"id": child, "name": child.partition("-")[2].replace("-", " ").title()}
        for child in children
    ]
    return {"id": tag, "name": name, "children": tags}


AREAS = {
    "Connect networks (55–60%)": {
        "Design virtual networks": ["Plan virtual networks", "Choose address spaces"],
        "Connect offices": ["Set up a VPN between offices"],
        "Tame zeppelins": ["Moor a zeppelin"],
    },
    "Run workloads (40-45%)": {
        "Run Kubernetes pods": ["Run pods", "Scale pods on Kubernetes"],
        "Host DNS zones": ["Create private DNS zones"],
    },
}
MODULE_PAGE = """# Connect offices with a VPN

##  Learning objectives

By the end you can:

- Choose a gateway.
- Test the *tunnel*.

## Prerequisites

Some routing.

- [Introduction](https://learn.microsoft.com/training/modules/vpn/1-introduction)
"""


def skills(areas=AREAS):
    lines = [
        "### Audience profile",
        "You run networks.",
        "### Skills at a glance",
        "- Other (5–10%)",
    ]
    for area, groups in areas.items():
        lines.append(f"### {area}")
        for group, bullets in groups.items():
            lines += [f"#### {group}", "\n".join(f"- {bullet}" for bullet in bullets)]
    return "\n\n".join(lines)


def guide(code="AZ-700", areas=AREAS, notice="", heading="Skills measured as of August 7, 2026"):
    practice = (
        f"/en-us/credentials/certifications/exams/{code.lower()}/practice/assessment?a=1&amp;b=2"
    )
    return f"""---
title: Study guide
---
# Study guide for Exam {code}: Running Networks | Microsoft Learn

{notice}

## Purpose of this document

| Useful links | Description |
| --- | --- |
| [Take a free Practice Assessment]({practice}) | Questions. |

#### Note

- Related topics may be covered.

## {heading}

{skills(areas)}

## Study resources

- Read more.

## Change log
"""

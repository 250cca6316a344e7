"""Writing an offer as a command that the learner can type."""

from coursebot.actions.finding import SearchCourses


def command(*words: object) -> str:
    """Return the line that splits into these words, both in a shell and after a slash."""
    texts = (str(word).translate(_UNSAFE) for word in words)
    return " ".join(text if _is_plain(text) else f'"{text}"' for text in texts)


def search_command(search: SearchCourses) -> str:
    """Return the command that runs this search."""
    words = ["search", (search.query or "").lstrip("-")]
    for name, value in search.model_dump(exclude={"query"}, exclude_none=True).items():
        option = f"--{name.replace('_', '-')}"
        values = value if isinstance(value, list) else [value]
        for each in values:
            words.append(option)
            if each is not True:  # A flag takes no value.
                words.append(each)
    return command(*words)


def _is_plain(text: str) -> bool:
    return text.replace("-", "").replace(".", "").replace("=", "").isalnum()


# A shell reads these even inside double quotes.
_UNSAFE = str.maketrans(dict.fromkeys('"$`\\!', " "))

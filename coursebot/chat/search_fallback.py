"""The search that we make for a model that answers a request for training from memory."""

from coursebot.actions.finding import SearchCourses
from coursebot.actions.session import Session
from coursebot.calling.fallback import Call, Replacement
from coursebot.calling.links import REMOVED
from coursebot.chat.no_model.line import Line
from coursebot.search.topics import topics_in

_WARNING = "The model answered without a search, so coursebot made the call and asked it again."


def replacement_for(question: str, session: Session) -> Replacement | None:
    """Return our own search. It is made only for a request for training, or after a false link."""
    line = Line(question, session)
    if line.example_of not in (None, "training", "problem", "career", "exam", "plan"):
        return None

    def accepts(answer: str) -> bool:
        if REMOVED in answer:  # The model made up a link.
            return False
        return not (line.asks_for_training or _is_a_bare_subject(line))

    call = Call(SearchCourses.tool_name(), line.as_search().model_dump(exclude_none=True))
    return Replacement([call], accepts, _WARNING)


def _is_a_bare_subject(line: Line) -> bool:
    """Return whether the line is only keywords of the catalog's titles, such as "helm"."""
    index = line.session.catalog.index()
    topics = topics_in(list(line.slots.tokens), index)
    has_no_other_word = sum(len(topic.label.split()) for topic in topics) == len(line.slots.tokens)
    are_in_titles = all(index.matching("title", topic.names) for topic in topics)
    return bool(topics) and has_no_other_word and are_in_titles

"""One line of the learner: its slots, and the action that it asks for."""

from functools import cached_property
from typing import NamedTuple

from coursebot.advisor.no_model.slots import LAST, slots_of, unwanted_in
from coursebot.advisor.session import Session
from coursebot.catalog import examples, words
from coursebot.catalog.records import exam_codes
from coursebot.common.errors import MAX_ARGUMENT_CHARS
from coursebot.common.json_values import Json
from coursebot.search.results import SearchResult
from coursebot.search.topics import Topic, topics_in

# An action's score must be this high, and this share of a search's. Searches have far more
# examples, so an unusual line looks like one. That is more so when only words are compared.
CLEAR, SHARE_BY_MEANING, SHARE_BY_WORDS = 0.15, 0.8, 0.6
LONGEST_REQUEST = 32  # words. A longer line tells a problem, unless it is about a job or a plan.
FOLLOW_UPS = ("refine", "shorter", "longer", "modules", "newest", "easier", "harder")


class Choice(NamedTuple):
    """One of `search`, `command` and `reply` is filled."""

    search: Json | None = None
    command: list[str] | None = None
    writes: bool = False  # the command is proposed, and not just run
    reply: str = ""


class Line:
    """One line, with all that is known when it is read."""

    def __init__(self, text: str, session: Session) -> None:
        from coursebot.advisor.no_model.classifier import Classifier  # it imports numpy

        self.text, self.session = text, session
        self.slots = slots_of(text[:MAX_ARGUMENT_CHARS])
        self.encoder = session.encoders.get()
        self._classifier = Classifier(session.settings.cache_folder, self.encoder)
        scores, meant = self._classifier.read(self.slots)
        self.exam = meant if meant and exam_codes(meant) else None
        self.job = meant if not self.exam else None
        self.asks_for_training = scores["training"] > scores["problem"]
        search = max(scores.pop("training"), 0) + max(scores.pop("problem"), 0)
        action = max(scores, key=scores.__getitem__)
        share = SHARE_BY_MEANING if self.encoder else SHARE_BY_WORDS
        is_a_story = len(self.slots.tokens) > LONGEST_REQUEST and not meant
        self.action = (
            action if scores[action] >= max(CLEAR, share * search) and not is_a_story else "search"
        )
        if self.action in ("search", "nothing_to_record") and session.memory.results:
            rest, unwanted = self.split_off_unwanted(only_names=False)
            if not rest and self._subjects_in(" ".join(unwanted), only_names=False):
                self.action = "refine"  # the whole line is one slot: "not Helm"
        if self._lacks_what_its_action_needs() and self._has_a_word_of_a_title():
            self.action = "search"

    def _lacks_what_its_action_needs(self) -> bool:
        """A follow-up needs an earlier search, and a score needs a number."""
        if self.action == "search" or examples.is_an_example_of(self.text, self.action):
            return False
        if self.action in FOLLOW_UPS:
            return not self.session.memory.results
        return self.action in ("score", "area_score") and not self.slots.numbers

    def _has_a_word_of_a_title(self) -> bool:
        index = self.session.catalog.index()
        said = [word for word in self.slots.tokens if not word.startswith("0")]
        return any(index.matching("title", topic.names) for topic in topics_in(said, index))

    @cached_property
    def items(self) -> list[str]:
        last = max(self.session.last_list.seen, default=1)
        return [str(last if number == LAST else number) for number in self.slots.numbers]

    def split_off_unwanted(self, *, only_names: bool) -> tuple[str, list[str]]:
        """The line without what is not wanted, and those things."""
        text, unwanted = self.text[:MAX_ARGUMENT_CHARS], list[str]()
        for match in reversed(
            list(unwanted_in(text, self.session.catalog.index(), only_names=only_names))
        ):
            text = f"{text[: match.start()]} {text[match.end() :]}"
            unwanted.insert(0, match["what"].strip())
        return " ".join(text.split()).strip(" ,;"), unwanted

    def subjects(self, *, only_names: bool) -> list[str]:
        return self._subjects_in(self.split_off_unwanted(only_names=False)[0], only_names)

    def _subjects_in(self, text: str, only_names: bool) -> list[str]:
        """Its names. Without `only_names`, also its words that are in a title and in no example."""
        index = self.session.catalog.index()
        said = [word for word in slots_of(text).tokens if not word.startswith("0")]

        def is_a_subject(topic: Topic) -> bool:
            is_rare = not (only_names or self._classifier.knows(topic.label))
            return topic.is_name or bool(is_rare and index.matching("title", topic.names))

        return [topic.label for topic in topics_in(said, index) if is_a_subject(topic)]

    def new_subjects(self, *, only_names: bool) -> list[str]:
        """Those that the last search did not have."""
        last = self.session.memory.latest(SearchResult)
        searched = set(words.stems(last.asked.query if last else ""))
        subjects = self.subjects(only_names=only_names)
        return [subject for subject in subjects if not searched.issuperset(words.stems(subject))]

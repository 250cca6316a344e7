"""One line of the learner: what is surely in it, and how much it looks like each action."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from coursebot.actions.finding import SearchCourses
from coursebot.actions.session import Session
from coursebot.catalog import examples, names, words
from coursebot.catalog.careers import career_named, careers_in
from coursebot.catalog.examples import ActionName
from coursebot.chat.no_model import follow_ups
from coursebot.chat.no_model.slots import (
    LAST,
    Slots,
    slots_of,
    unwanted_in,
)
from coursebot.common.errors import MAX_ARGUMENT_CHARS
from coursebot.common.json_values import Json
from coursebot.common.speech import is_english
from coursebot.search.results import SearchResult
from coursebot.search.topics import Topic, topics_in

# For a menu, an action's score must be this high, and this share of a search's. The numbers gave
# the fewest errors on tests/measure/own_turns.jsonl and on the labelled questions.
_CLEAR_SCORE = 0.1
_SHARE_WITH_A_NAME = 1.0
_SHARE_WITH_ANOTHER_SUBJECT = 0.8
_SHARE_WITH_NO_SUBJECT = 0.25
_LONGEST_REQUEST = 32  # words. A longer line tells a problem, unless it names an exam.
_FOLLOW_UPS = ("refine", *follow_ups.TITLES)
_ACTIONS_ON_ITEMS = (
    "item",
    "open",
    "read",
    "plan",
    "add",
    "skip",
    "first",
    "finished",
    "not_finished",
)
_ACTIONS_ON_LEVELS = ("easier", "harder")  # "too advanced" is the opposite of "too beginner"


class _Wishes(NamedTuple):
    wanted: str
    unwanted: list[str]


class Line:
    """One line that the learner has typed. Each fact about it is worked out when it is needed."""

    def __init__(self, text: str, session: Session) -> None:
        self.text = text
        self.session = session
        self.slots = slots_of(text[:MAX_ARGUMENT_CHARS])

    @cached_property
    def example_of(self) -> ActionName | None:
        """Return the action that has this line as an example, apart from its slots, or None."""
        name = _action_of(self.slots) if self.slots.tokens else None
        if name in _ACTIONS_ON_ITEMS and len(self.numbers) < len(set(self.slots.numbers)):
            return None  # it would run without the number that is not in the list
        return name

    @cached_property
    def numbers(self) -> list[str]:
        """Return the line's numbers that are in the last list, each once."""
        last_list = self.session.last_list
        last_seen = max(last_list.seen, default=1)
        listed = []
        for said in self.slots.numbers:
            number = last_seen if said == LAST else said
            has_an_item = 1 <= number <= len(last_list.items) and last_list.items[number - 1]
            if has_an_item and str(number) not in listed:
                listed.append(str(number))
        return listed

    @cached_property
    def subjects(self) -> list[Topic]:
        """Return the line's names, and its other words that often name a subject."""
        subject_words = self.session.catalog.index().subject_words
        return [
            topic for topic in self._topics if topic.is_name or topic.first_stem in subject_words
        ]

    @property
    def seems_to_ask_for_an_action(self) -> bool:
        """Tell whether the line is more like an action than a search, so that it gets a menu."""
        is_a_story = len(self.slots.tokens) > _LONGEST_REQUEST and not self.slots.exams
        if is_a_story or self._names_only_subjects:
            return False
        likeliest = self.likeliest_actions[0]
        if likeliest in _FOLLOW_UPS and self._has_a_new_subject:
            return False
        has_a_name = any(topic.is_name for topic in self.subjects)
        jobs = len(self.slots.jobs)
        if likeliest == "career" and (jobs == 1 or (has_a_name and not jobs)):
            return False  # the search for a job shows its exams
        share = _SHARE_WITH_NO_SUBJECT
        if has_a_name or self.slots.exams or self._has_a_word_for_training:
            share = _SHARE_WITH_A_NAME
        elif self.subjects:
            share = _SHARE_WITH_ANOTHER_SUBJECT
        as_a_search = sum(max(self.scores[name], 0) for name in examples.SEARCHES)
        return self.scores[likeliest] >= max(_CLEAR_SCORE, share * as_a_search)

    @cached_property
    def scores(self) -> dict[ActionName, float]:
        """Return how much the line is like each action's examples."""
        from coursebot.chat.no_model.classifier import Classifier  # numpy is slow to import

        classifier = Classifier(self.session.settings.cache_folder, self.session.encoders.get())
        return classifier.scores(self.slots.tokens)

    @cached_property
    def likeliest_actions(self) -> list[ActionName]:
        """Return the actions that are no search, the likeliest first."""
        actions = [name for name in self.scores if name not in examples.SEARCHES]
        return sorted(actions, key=self.scores.__getitem__, reverse=True)

    @property
    def asks_for_training(self) -> bool:
        """Tell whether the line asks for training, or is only an exam, a job or some products."""
        if self._has_a_word_for_training or self.slots.level:
            return True
        if self.slots.exams or career_named(self.text[:MAX_ARGUMENT_CHARS]):
            return True
        in_names = sum(len(topic.label.split()) for topic in self.subjects if topic.is_name)
        return in_names > 0 and in_names == len(self.slots.tokens)

    @property
    def is_english(self) -> bool:
        """Return False if half of the words, or more, are unknown to English and the catalog."""
        frequencies = self.session.catalog.index().frequencies
        said = set(_plain_words(self.slots))
        known = [word for word in said if words.stem(word) in frequencies or is_english(word)]
        return 2 * len(known) > len(said) or not said

    @cached_property
    def limits(self) -> Json:
        """Return the level, the minutes and what is not wanted, as arguments of a search."""
        slots = self.slots
        unwanted = self._wishes.unwanted
        is_short = len(slots.tokens) <= _LONGEST_REQUEST  # A story has such words by chance.
        is_level_unwanted = any(slots.level in words.split(each) for each in unwanted)
        limits: Json = {}
        if is_short and slots.level and not is_level_unwanted:
            limits["level"] = slots.level
        if is_short and slots.minutes and slots.is_a_limit:
            limits["max_minutes"] = slots.minutes
        if unwanted:
            limits["exclude"] = ", ".join(unwanted)
        return limits

    @property
    def has_only_limits(self) -> bool:
        """Tell whether the line has a limit, and no word that could be a subject: "not Helm"."""
        rest = slots_of(self._wishes.wanted)
        stems = set(map(words.stem, _plain_words(rest))) - words.FILLER
        has_other_slots = rest.exams or rest.jobs or rest.numbers or rest.pace
        is_small_talk = stems <= self.session.catalog.index().small_talk
        return bool(self.limits) and is_small_talk and not has_other_slots

    def as_search(self) -> SearchCourses:
        """Return the search for the line's own words."""
        query = self._wishes.wanted or self.text[:MAX_ARGUMENT_CHARS]
        said = words.split(query)
        # Search shows the exams of a job that has several words, even beside another subject.
        jobs = [(span, career) for span, career in careers_in(said) if len(span) > 1]
        if len(jobs) != 1 or not self._is_about_more_than_the_job:
            return SearchCourses(query=query, **self.limits)
        span, career = jobs[0]
        spelled = r"\W+".join(re.escape(said[at]) for at in span)
        subject = " ".join(re.sub(spelled, " ", query, flags=re.IGNORECASE).split())
        return SearchCourses(query=subject, role=career.name, **self.limits)

    @property
    def _is_about_more_than_the_job(self) -> bool:
        """Tell whether the job is one that somebody has: "I am a data analyst and need DAX"."""
        if not self.subjects or career_named(self.text[:MAX_ARGUMENT_CHARS]):
            return False
        return sum(self.scores[name] for name in examples.SEARCHES) > self.scores["career"]

    @property
    def _has_a_word_for_training(self) -> bool:
        asking = set(words.stems(names.known()["asks_for_training"]))
        return not asking.isdisjoint(map(words.stem, self.slots.tokens))

    @property
    def _has_a_new_subject(self) -> bool:
        """Tell whether the line names a subject that the last search did not.

        Before any search, a word of any title counts as a subject.
        """
        if last := self.session.memory.latest(SearchResult):
            searched = words.stems(last.asked.query or "")
            return any(topic.first_stem not in searched for topic in self.subjects)
        index = self.session.catalog.index()
        usual = index.small_talk | index.action_words
        others = (topic for topic in self._topics if topic.first_stem not in usual)
        return bool(self.subjects) or any(index.matching("title", topic.names) for topic in others)

    @property
    def _names_only_subjects(self) -> bool:
        """Tell whether the line is a job, an exam or subjects, with only a level or small talk."""
        if career_named(self.text[:MAX_ARGUMENT_CHARS]):
            return True
        if self.slots.jobs or self.slots.numbers or self.slots.pace:
            return False
        index = self.session.catalog.index()
        others = {topic.first_stem for topic in self._topics if topic not in self.subjects}
        if self.subjects:
            return others <= index.small_talk - index.action_words
        is_bare = len(self._topics) == len(_plain_words(self.slots))
        are_in_titles = all(index.matching("title", topic.names) for topic in self._topics)
        has_content = bool(self._topics or self.slots.exams)
        return has_content and is_bare and are_in_titles and others.isdisjoint(index.action_words)

    @cached_property
    def _topics(self) -> list[Topic]:
        wanted = slots_of(self._wishes.wanted)
        return topics_in(_plain_words(wanted), self.session.catalog.index())

    @cached_property
    def _wishes(self) -> _Wishes:
        """Split the line into what is wanted, and the names that it says are not wanted."""
        text = self.text[:MAX_ARGUMENT_CHARS]
        unwanted: list[str] = []
        for match in reversed(list(unwanted_in(text, self.session.catalog.index()))):
            text = f"{text[: match.start()]} {text[match.end() :]}"
            unwanted.insert(0, match["what"].strip())
        wanted = " ".join(text.split()).strip(" ,;")
        return _Wishes(wanted, unwanted)


def _plain_words(slots: Slots) -> list[str]:
    """Return the line's words without the marks of its slots, which all start with 0."""
    return [token for token in slots.tokens if not token.startswith("0")]


def _action_of(slots: Slots) -> ActionName | None:
    """Return the action that has an example with the same words and slots."""
    said = set(_plain_words(slots))
    for name, sentence, its_words in _all_examples():
        # Slots are slow to find, so first the words are compared.
        if not said <= its_words:
            continue
        example = slots_of(sentence)
        is_other_level = name in _ACTIONS_ON_LEVELS and example.level != slots.level
        if example.tokens == slots.tokens and not is_other_level:
            return name
    return None


@cache
def _all_examples() -> list[tuple[ActionName, str, set[str]]]:
    """Return each sure example's action, its sentence and its words."""
    found = []
    for name, action in examples.actions().items():
        for sentence in action.sure_sentences:
            its_words = set(words.split(sentence.replace("'", "")))
            found.append((name, sentence, its_words))
    return found

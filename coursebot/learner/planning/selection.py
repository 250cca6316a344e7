"""Choosing what to study from a syllabus: less what is done, known or skipped, and what fits."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, total_minutes
from coursebot.common.notes import Note
from coursebot.common.text import count
from coursebot.learner.exams.exam import Exam
from coursebot.learner.exams.exam_facts import ExamFacts, Skill
from coursebot.search.lookup import matches_among
from coursebot.search.matching import named_after

_KNOWN_WITHOUT_EVIDENCE = 70  # percent, so that an area that is known to be weak gets more time
_LEAST_NEED = 0.01  # so that nothing is divided by zero


class Selection:
    """Each method changes `items`, and adds a note that names what went or came."""

    def __init__(
        self, items: Sequence[Item], exams: Sequence[tuple[ExamFacts, Exam]], index: Index | None
    ) -> None:
        self.items, self.notes, self.skipped_areas = list(items), list[Note](), set[str]()
        self._all, self._exams, self._index = list(items), exams, index
        # By uid: the skills that an item teaches, main one first, with their exam's code.
        self._taught: dict[str, list[tuple[str, Skill]]] = defaultdict(list)
        for facts, _ in exams:
            found = {item.uid: facts.index.current(item.uid, item.url) for item in items}
            records = {uid: record for uid, record in found.items() if record}
            taught = facts.skills_taught(list(records.values()))
            for uid, record in records.items():
                self._taught[uid] += [(facts.code, skill) for skill in taught[record.uid]]

    def teaches(self, code: str, skill: Skill, uids: Collection[str]) -> bool:
        is_taught = any((code, skill) in self._taught.get(uid, []) for uid in uids)
        return is_taught or any(module.uid in uids for module in skill.modules)

    def leave_out_finished(self, finished: Collection[str]) -> None:
        if gone := sum(item.uid in finished for item in self.items):
            text = f"Left out {count(gone, 'module')} that you have finished."
            self.notes.append(Note("left_out", text))
        self.items = [item for item in self.items if item.uid not in finished]

    def leave_out_mastered(self) -> None:
        groups = ((e.code, g) for _, e in self._exams for area in e.areas for g in area.groups)
        mastered = {(code, group.key) for code, group in groups if group.is_mastered}
        self._leave_out(self._teaching_only(mastered), "on skills that you rated 2 (I can do it)")

    def skip(self, topic: str) -> None:
        """One exact title; or else all that is on the topic, which may be a whole skill area."""
        if named := {item.uid for item in matches_among(topic, self._all)}:
            self._leave_out(named, "that you named")
        elif uids := self._about(topic):
            self._leave_out(uids, f"on {topic}")
        else:
            text = f"Nothing in this plan is on {topic}, so nothing was skipped."
            self.notes.append(Note("nothing_skipped", text))

    def cut_to(self, minutes: Fraction) -> None:
        kept = set()
        for item in self._by_priority():
            if (item.minutes or 0) <= minutes:
                kept.add(item.uid)
                minutes -= item.minutes or 0
        self._leave_out({item.uid for item in self.items} - kept, "to fit before the deadline")

    def fill_to(self, minutes: Fraction, reserve: Sequence[Item]) -> None:
        added: list[Item] = []
        for item in reserve:
            is_new = all(item.title != other.title for other in self._all + added)
            if is_new and item.minutes and total_minutes([*self.items, *added, item]) <= minutes:
                added.append(item)
        self.items += added
        if added:
            text = f"Added {count(len(added), 'related module')} to fill the time."
            self.notes.append(Note("our_choice", text))

    def _leave_out(self, uids: Collection[str], why: str) -> None:
        if titles := [item.title for item in self.items if item.uid in uids]:
            text = f"Left out {count(len(titles), 'module')} {why}: {'; '.join(titles)}."
            self.notes.append(Note("left_out", text))
        self.items = [item for item in self.items if item.uid not in uids]

    def _about(self, topic: str) -> set[str]:
        """By titles alone. A tag, a summary or a skill that also names the topic is not enough."""
        stems = set(words.stems(topic)) - words.FILLER

        def is_on_it(name: str) -> bool:
            return bool(stems) and stems <= set(words.stems(name))

        uids = {item.uid for item in self._all if is_on_it(item.title)}
        if index := self._index:
            uids |= {index.record(number).uid for number in named_after(topic, index)}
        for facts, _ in self._exams:
            subject = stems | words.PLAIN
            groups = [s for s in facts.skills if is_on_it(s.group.name)]
            groups = [s for s in groups if subject.issuperset(words.stems(s.group.name))]
            uids |= self._teaching_only({(facts.code, skill.key) for skill in groups})
            areas = [area for area in facts.areas if is_on_it(area.name)]
            if len(areas := [area for area in areas if area.name == topic] or areas) == 1:
                self.skipped_areas.add(areas[0].name)
                uids |= self._in_area(areas[0].name, facts.index)
        return uids & {item.uid for item in self._all}

    def _in_area(self, name: str, index: Index) -> set[str]:
        """An item that teaches no known skill belongs to the main area of its learning paths."""
        areas = {uid: its[0][1].area.name for uid, its in self._taught.items() if its}
        for record in index.get_all([item.uid for item in self._all if item.uid not in areas]):
            others = (uid for path in index.get_all(record.paths) for uid in path.parts)
            counts = Counter(
                self._taught[uid][0][1].area.name for uid in others if self._taught[uid]
            )
            if counts:
                areas[record.uid] = counts.most_common(1)[0][0]
        return {uid for uid, area in areas.items() if area == name}

    def _teaching_only(self, groups: set[tuple[str, str]]) -> set[str]:
        """The items that teach some of these groups, and no other."""
        return {
            uid
            for uid, taught in self._taught.items()
            if taught and groups.issuperset((code, skill.key) for code, skill in taught)
        }

    def _by_priority(self) -> list[Item]:
        """Each area gets time by its weight and by how little of it is known.

        Inside an area, each skill's best module comes before any skill's second. Items that belong
        to no area come last, in their order.
        """
        ranks: dict[str, tuple[int, int]] = {}
        queues: dict[tuple[str, str], list[Item]] = defaultdict(list)
        weakest = [(e.code, group.key) for _, e in self._exams for group in e.weakest_groups]
        for item in self.items:
            for code, skill in self._taught[item.uid][:1]:
                best = [module.uid for module in skill.modules]
                place = best.index(item.uid) if item.uid in best else len(best)
                ranks[item.uid] = place, [*weakest, (code, skill.key)].index((code, skill.key))
                queues[code, skill.area.name].append(item)
        cost: dict[str, float] = {}
        for _, exam in self._exams:
            for area in exam.areas:
                known = (
                    _KNOWN_WITHOUT_EVIDENCE if area.known_percent is None else area.known_percent
                )
                need, spent = max(sum(area.weight) * (1 - known / 100), _LEAST_NEED), 0
                for item in sorted(queues[exam.code, area.name], key=lambda i: ranks[i.uid]):
                    cost[item.uid] = (spent + (item.minutes or 0) / 2) / need
                    spent += item.minutes or 0
        return sorted(self.items, key=lambda item: (item.uid not in cost, cost.get(item.uid, 0)))

"""Choosing what to study from a syllabus: less what is done, known or skipped, and what fits."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property

from coursebot.catalog import words
from coursebot.catalog.index import Index
from coursebot.catalog.items import Item, total_minutes
from coursebot.common.notes import Note
from coursebot.common.text import count
from coursebot.learner.exams.exam import Exam
from coursebot.learner.exams.exam_facts import ExamFacts, Skill
from coursebot.search.lookup import exact_matches, matches_among
from coursebot.search.matching import named_after

_KNOWN_WITHOUT_EVIDENCE = 70  # percent, so that an area that is known to be weak gets more time
_LEAST_NEED = 0.01  # so that nothing is divided by zero


class Selection:
    """Each method changes `items`, and adds a note that names what went or came."""

    def __init__(
        self, items: Sequence[Item], exams: Sequence[tuple[ExamFacts, Exam]], index: Index | None
    ) -> None:
        self.items = list(items)
        self.notes: list[Note] = []
        self.skipped_areas: set[str] = set()
        self._all = list(items)
        self._exams = exams
        self._index = index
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

    def leave_out_mastered(self, kept: Collection[str]) -> None:
        groups = ((e.code, g) for _, e in self._exams for area in e.areas for g in area.groups)
        mastered = {(code, group.key) for code, group in groups if group.is_mastered}
        uids = self._teaching_only(mastered).difference(kept)
        self._leave_out(uids, "on skills that you rated 2 (I can do it)")

    def skip(self, topic: str, kept: Collection[str]) -> bool:
        """Leave out what `named_by` finds, but no kept uid. Return whether it found anything."""
        uids = self.named_by(topic)
        is_a_title = bool(matches_among(topic, self._all))
        self._leave_out(uids.difference(kept), "that you named" if is_a_title else f"on {topic}")
        self.skipped_areas.update(self._areas_named(topic))
        return bool(uids)

    def named_by(self, text: str) -> set[str]:
        """Return one title's item, a path's modules, or else all on a topic or a skill area."""
        if named := matches_among(text, self._all):
            return {item.uid for item in named}
        paths = exact_matches(text, self._index) if self._index else []
        modules = {uid for path in paths for uid in path.parts}
        return modules & {item.uid for item in self._all} or self._about(text)

    def put_weakest_first(self) -> None:
        """Order an exam's areas by what is known of them. Without evidence, the order stays."""
        known = self._known_of_each_item()
        self.items.sort(key=lambda item: known[item.uid])

    def cut_to(self, minutes: Fraction, kept: Collection[str]) -> None:
        """Cut the items to these minutes. Nothing better known stays while a weaker item goes."""
        known = self._known_of_each_item()
        staying = {item.uid for item in self.items if item.uid in kept}
        minutes -= total_minutes([item for item in self.items if item.uid in staying])
        weakest_cut = 1.0
        for item in sorted(self._by_priority(), key=lambda item: known[item.uid]):
            if item.uid in staying:
                continue
            if (item.minutes or 0) <= minutes and known[item.uid] <= weakest_cut:
                staying.add(item.uid)
                minutes -= item.minutes or 0
            else:
                weakest_cut = min(weakest_cut, known[item.uid])
        self._leave_out({item.uid for item in self.items} - staying, "to fit before the deadline")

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
        areas = self._areas_named(topic)
        uids |= {uid for uid, area in self._area_of.items() if area in areas}
        return uids & {item.uid for item in self._all}

    def _areas_named(self, topic: str) -> set[str]:
        """Return, for each exam, the one area that has these words."""
        stems = set(words.stems(topic)) - words.FILLER
        named = set()
        for facts, _ in self._exams:
            areas = [a.name for a in facts.areas if stems and stems <= set(words.stems(a.name))]
            areas = [topic] if topic in areas else areas
            named |= set(areas) if len(areas) == 1 else set()
        return named

    @cached_property
    def _area_of(self) -> dict[str, str]:
        """By uid. An item that teaches no known skill has the main area of its learning paths."""
        areas = {uid: its[0][1].area.name for uid, its in self._taught.items() if its}
        if not (self._index and areas):
            return areas
        by_path = {}
        for record in self._index.get_all(item.uid for item in self._all if item.uid not in areas):
            others = (uid for path in self._index.get_all(record.paths) for uid in path.parts)
            if counts := Counter(areas[uid] for uid in others if uid in areas):
                by_path[record.uid] = counts.most_common(1)[0][0]
        return areas | by_path

    def _known_of_each_item(self) -> dict[str, float]:
        """Return, by uid, the share of the item's area that the learner knows."""
        shares = {area.name: area.known_share for _, exam in self._exams for area in exam.areas}
        known = (shares.get(self._area_of.get(item.uid, "")) for item in self.items)
        usual = _KNOWN_WITHOUT_EVIDENCE / 100
        pairs = zip(self.items, known, strict=True)
        return {item.uid: usual if share is None else share for item, share in pairs}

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

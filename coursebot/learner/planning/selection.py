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
from coursebot.learner.exams.exam import Area, Exam
from coursebot.learner.exams.exam_facts import ExamFacts, Skill
from coursebot.search.lookup import exact_matches, matches_among
from coursebot.search.matching import named_after

_KNOWN_WITHOUT_EVIDENCE = 70  # percent, so that an area that is known to be weak gets more time
_LEAST_NEED = 0.01  # so that nothing is divided by zero


class Selection:
    """The items that are chosen for one goal.

    A method that changes which items there are also adds a note on what was left out or added.
    """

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
            records = {}
            for item in items:
                if record := facts.index.current(item.uid, item.url):
                    records[item.uid] = record
            taught = facts.skills_taught(list(records.values()))
            for uid, record in records.items():
                self._taught[uid] += [(facts.code, skill) for skill in taught[record.uid]]

    def teaches(self, code: str, skill: Skill, uids: Collection[str]) -> bool:
        """Tell whether one of these items teaches this skill of the exam."""
        is_taught = any((code, skill) in self._taught.get(uid, []) for uid in uids)
        return is_taught or any(module.uid in uids for module in skill.modules)

    def leave_out_finished(self, finished: Collection[str]) -> None:
        left_out = [item for item in self.items if item.uid in finished]
        if left_out:
            text = f"Left out {count(len(left_out), 'module')} that you have finished."
            self.notes.append(Note("left_out", text))
        self.items = [item for item in self.items if item.uid not in finished]

    def leave_out_mastered(self, kept: Collection[str]) -> None:
        """Leave out the items that teach only mastered skills, except those in `kept`."""
        mastered = set()
        for _, exam in self._exams:
            for area in exam.areas:
                mastered |= {(exam.code, group.key) for group in area.groups if group.is_mastered}
        uids = self._teaching_only(mastered).difference(kept)
        self._leave_out(uids, "on skills that you rated 2 (I can do it)")

    def skip(self, topic: str, kept: Collection[str]) -> bool:
        """Leave out what `named_by` finds, but no kept uid. Return whether it found anything."""
        uids = self.named_by(topic)
        is_a_title = bool(matches_among(topic, self._all))
        reason = "that you named" if is_a_title else f"on {topic}"
        self._leave_out(uids.difference(kept), reason)
        self.skipped_areas.update(self.areas_named(topic))
        return bool(uids)

    def named_by(self, text: str) -> set[str]:
        """Return the uids that a text names: by an area's full name, a title, a path or a topic."""
        # A learning path or a module often has an area's name, but only a part of its modules.
        if self.is_area_name(text) and self._about(text):
            return self._about(text)
        if named := matches_among(text, self._all):
            return {item.uid for item in named}
        paths = exact_matches(text, self._index) if self._index else []
        modules = {uid for path in paths for uid in path.parts}
        in_paths = {item.uid for item in self._all if item.uid in modules}
        return in_paths or self._about(text)

    def is_area_name(self, text: str) -> bool:
        """Tell whether the text is the full name of one of the exams' skill areas."""
        return any(words.split(text) == words.split(name) for name in self.areas_named(text))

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
        """Add items of the reserve, in its order, as long as they fit into these minutes."""
        added: list[Item] = []
        for item in reserve:
            is_new = all(item.title != other.title for other in self._all + added)
            fits = total_minutes([*self.items, *added, item]) <= minutes
            if is_new and item.minutes and fits:
                added.append(item)
        self.items += added
        if added:
            text = f"Added {count(len(added), 'related module')} to fill the time."
            self.notes.append(Note("our_choice", text))

    def _leave_out(self, uids: Collection[str], why: str) -> None:
        titles = [item.title for item in self.items if item.uid in uids]
        if titles:
            text = f"Left out {count(len(titles), 'module')} {why}: {'; '.join(titles)}."
            self.notes.append(Note("left_out", text))
        self.items = [item for item in self.items if item.uid not in uids]

    def _about(self, topic: str) -> set[str]:
        """Return the uids of the items on a topic, by their titles, skill groups and areas.

        A tag, a summary, or a skill group that also names other things is not enough.
        """
        stems = set(words.stems(topic)) - words.FILLER
        uids = {item.uid for item in self._all if _has_all(stems, item.title)}
        if self._index:
            uids |= {self._index.record(number).uid for number in named_after(topic, self._index)}
        allowed_stems = stems | words.PLAIN
        for facts, _ in self._exams:
            groups = set()
            for skill in facts.skills:
                name = skill.group.name
                if _has_all(stems, name) and allowed_stems.issuperset(words.stems(name)):
                    groups.add((facts.code, skill.key))
            uids |= self._teaching_only(groups)
        areas = self.areas_named(topic)
        uids |= {uid for uid, area in self._area_of.items() if area in areas}
        return uids & {item.uid for item in self._all}

    def areas_named(self, topic: str) -> set[str]:
        """Return, for each exam, the one area that has these words."""
        stems = set(words.stems(topic)) - words.FILLER
        named = set()
        for facts, _ in self._exams:
            areas = [area.name for area in facts.areas if _has_all(stems, area.name)]
            in_full = [name for name in areas if words.split(name) == words.split(topic)]
            if in_full:
                named.add(in_full[0])
            elif len(areas) == 1:
                named.add(areas[0])
        return named

    @cached_property
    def _area_of(self) -> dict[str, str]:
        """Return the name of each item's skill area, by uid.

        An item that teaches no known skill gets the main area of its learning paths.
        """
        areas = {}
        for uid, taught in self._taught.items():
            if taught:
                _, main_skill = taught[0]
                areas[uid] = main_skill.area.name
        if not (self._index and areas):
            return areas
        by_path = {}
        without_area = [item.uid for item in self._all if item.uid not in areas]
        for record in self._index.get_all(without_area):
            counts: Counter[str] = Counter()
            for path in self._index.get_all(record.paths):
                counts.update(areas[uid] for uid in path.parts if uid in areas)
            if counts:
                main_area, _ = counts.most_common(1)[0]
                by_path[record.uid] = main_area
        return areas | by_path

    def _known_of_each_item(self) -> dict[str, float]:
        """Return, by uid, the share of the item's area that the learner knows."""
        shares = {area.name: area.known_share for _, exam in self._exams for area in exam.areas}
        known = {}
        for item in self.items:
            share = shares.get(self._area_of.get(item.uid, ""))
            known[item.uid] = _KNOWN_WITHOUT_EVIDENCE / 100 if share is None else share
        return known

    def _teaching_only(self, groups: set[tuple[str, str]]) -> set[str]:
        """Return the uids of the items that teach some of these skill groups, and no other.

        A group is given as its exam's code and its key.
        """
        uids = set()
        for uid, taught in self._taught.items():
            its_groups = {(code, skill.key) for code, skill in taught}
            if its_groups and its_groups <= groups:
                uids.add(uid)
        return uids

    def _by_priority(self) -> list[Item]:
        """Return the items in the order in which a cut keeps them.

        Each area gets time by its weight and by how little of it is known. So an item's cost is
        the time that its area has had by the middle of the item, divided by the area's need.
        Items that belong to no area come last, in their order.
        """
        queues = self._queues_by_area()
        cost: dict[str, float] = {}
        for _, exam in self._exams:
            for area in exam.areas:
                need = _need_of(area)
                spent = 0
                for item in queues[exam.code, area.name]:
                    minutes = item.minutes or 0
                    cost[item.uid] = (spent + minutes / 2) / need
                    spent += minutes
        in_an_area = [item for item in self.items if item.uid in cost]
        others = [item for item in self.items if item.uid not in cost]
        return sorted(in_an_area, key=lambda item: cost[item.uid]) + others

    def _queues_by_area(self) -> dict[tuple[str, str], list[Item]]:
        """Return each area's items, by the exam's code and the area's name.

        Each skill's best module comes before any skill's second, and weaker skills come first.
        """
        weakest = []
        for _, exam in self._exams:
            weakest += [(exam.code, group.key) for group in exam.weakest_groups]
        ranks: dict[str, tuple[int, int]] = {}
        queues: dict[tuple[str, str], list[Item]] = defaultdict(list)
        for item in self.items:
            if not self._taught[item.uid]:
                continue
            code, main_skill = self._taught[item.uid][0]
            module_rank = _position(item.uid, [module.uid for module in main_skill.modules])
            skill_rank = _position((code, main_skill.key), weakest)
            ranks[item.uid] = (module_rank, skill_rank)
            queues[code, main_skill.area.name].append(item)
        for queue in queues.values():
            queue.sort(key=lambda item: ranks[item.uid])
        return queues


def _need_of(area: Area) -> float:
    """Return the area's weight in the exam, times the share of it that is not yet known."""
    known_percent = _KNOWN_WITHOUT_EVIDENCE if area.known_percent is None else area.known_percent
    return max(sum(area.weight) * (1 - known_percent / 100), _LEAST_NEED)


def _position(value: object, values: Sequence[object]) -> int:
    """Return the value's position in the list. A value that is missing comes after all others."""
    return values.index(value) if value in values else len(values)


def _has_all(stems: set[str], name: str) -> bool:
    """Tell whether the name has all of these word stems. No name matches an empty set."""
    return bool(stems) and stems <= set(words.stems(name))

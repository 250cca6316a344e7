"""Putting an exam's facts together with the learner's reading, ratings and scores."""

import re
from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import NamedTuple

from coursebot.catalog import names, words
from coursebot.catalog.items import Item, Link, as_item
from coursebot.catalog.page_text import SkillArea
from coursebot.catalog.records import LEARN, guide_path
from coursebot.common.errors import UsageError
from coursebot.common.notes import Note
from coursebot.common.text import count, shorten
from coursebot.learner.exams.evidence import moment_of_rating, newest_score, scores_in_order
from coursebot.learner.exams.exam import (
    ALL_ASSESSMENTS,
    RULES,
    WEAK_BELOW,
    Area,
    EvidenceKind,
    Exam,
    Group,
    Readiness,
    Successor,
)
from coursebot.learner.exams.exam_facts import ExamFacts, Skill
from coursebot.learner.exams.rules import rules_for
from coursebot.learner.exams.syllabus import for_exam
from coursebot.learner.profile.profile import CAN_DO_IT, Profile, Score, StoredScore

_KNOWN_OF_A_WEAK_AREA = 0.4  # it only orders the areas, and is never shown


class _Evidence(NamedTuple):
    """What shows how well the learner knows one group of skills."""

    kind: EvidenceKind
    known: float  # from 0 to 1
    is_tested: bool
    modules_read: int | None  # of the area, at that time. None if the area was only called weak.


def describe(facts: ExamFacts, profile: Profile) -> Exam:
    """Return the exam's facts, with what the learner has read and knows of each area."""
    code = facts.code
    guide = facts.guide
    retirement = facts.retirement
    guide_url = LEARN + guide_path(code)
    practice_url = guide.practice_url if guide and guide.practice_url else ALL_ASSESSMENTS
    urls = {
        "Study guide": guide_url,
        "Practice assessment": practice_url,
        "Certification": facts.page,
    }
    successor = retirement.successor if retirement else None
    lengths = [record.exam_minutes for record in facts.credentials if record.exam_minutes]
    languages = [record.languages for record in facts.credentials if record.languages]
    prerequisites, one_is_enough = facts.prerequisites
    syllabus = for_exam(facts).items
    taught = facts.skills_taught(syllabus)
    return Exam(
        code=code,
        certification=_certification(facts),
        retires=retirement.on if retirement else None,
        successor=successor,
        successor_exam=_successor(ExamFacts(successor, facts.index, None)) if successor else None,
        prerequisites=prerequisites,
        one_prerequisite_is_enough=one_is_enough or None,
        audience=_audience(facts),
        skills_as_of=guide.skills.as_of if guide else None,
        minutes=lengths[0] if lengths else None,
        languages=list(languages[0]) if languages else [],
        renewal_days=facts.renewal_days,
        links=[Link(title=title, url=url) for title, url in (urls | RULES).items()],
        rules=rules_for(code, _certification(facts) or "", facts.page),
        areas=[_area(area, facts, taught, profile) for area in facts.areas],
        scores=[Score(**dict(score)) for _, score in scores_in_order(profile, code)],
        reading=[as_item(record) for record in syllabus],
        guide_url=guide_url,
        practice_url=practice_url,
        booking_url=facts.page,
        ceiling=_ceiling(profile, code),
    )


def _audience(facts: ExamFacts) -> str | None:
    """Return whom the exam is for, from its study guide or else from the catalog."""
    if facts.guide and facts.guide.skills.audience:
        return facts.guide.skills.audience
    if facts.credential:
        return shorten(facts.credential.summary, 1500) or None
    return None


def _certification(facts: ExamFacts) -> str | None:
    record = facts.credential
    title = record.title if record and not record.is_exam else names.certification_title(facts.code)
    return title.removeprefix("Microsoft Certified: ") or None


def _successor(facts: ExamFacts) -> Successor:
    return Successor(certification=_certification(facts), url=facts.page)


def _ceiling(profile: Profile, code: str) -> float:
    """Return the whole test's score as a share, if it is weak and no rating is newer. Else 1."""
    newest = newest_score(profile, code, area=None)
    if newest is None:
        return 1
    share = newest.score.percent / 100
    rated = (moment_of_rating(profile, code, group) for group in profile.ratings.get(code, {}))
    is_newest_evidence = all(moment < newest.moment for moment in rated)
    return share if share < WEAK_BELOW and is_newest_evidence else 1


def _area(
    area: SkillArea, facts: ExamFacts, taught: dict[str, list[Skill]], profile: Profile
) -> Area:
    """Return one skill area, with what the learner has read and knows of it."""
    finished = set(profile.finished)
    skills = [skill for skill in facts.skills if skill.area is area]
    modules = _modules_of(skills, taught, finished)
    read = modules & finished

    groups = []
    kinds = set()
    read_at_evidence = []  # how many modules had been read at each rating or score
    for skill in skills:
        evidence = _newest_evidence(skill, facts.code, profile, read)
        groups.append(
            Group(
                name=skill.group.name,
                skills=skill.group.skills,
                rating=profile.ratings.get(facts.code, {}).get(skill.key),
                modules=[as_item(module).ticked(finished) for module in skill.modules],
                key=skill.key,
                known=evidence.known if evidence else None,
                is_tested=evidence.is_tested if evidence else False,
            )
        )
        if evidence:
            kinds.add(evidence.kind)
            if evidence.modules_read is not None:
                read_at_evidence.append(evidence.modules_read)

    newest_kind: EvidenceKind | None = None
    if "weak" in kinds:
        newest_kind = "weak"
    elif "rating" in kinds:
        newest_kind = "rating"
    elif newest_score(profile, facts.code, area.name):
        newest_kind = "score"

    known_percent = None
    needs_new_rating = False
    if read_at_evidence:
        known_percent = round(100 * fmean(group.known or 0 for group in groups))
        needs_new_rating = len(read) > max(read_at_evidence)
    return Area(
        name=area.name,
        weight=list(area.weight),
        groups=groups,
        modules_read=len(read),
        read_uids=sorted(read),
        modules_total=len(modules),
        known_percent=known_percent,
        evidence=newest_kind,
        needs_new_rating=needs_new_rating,
    )


def _modules_of(
    skills: list[Skill], taught: dict[str, list[Skill]], finished: set[str]
) -> set[str]:
    """Return the uids of the modules that count for these skills.

    A module of the syllabus counts for its main skill. Another counts only once it is finished.
    """
    uids = {uid for uid, its_skills in taught.items() if its_skills and its_skills[0] in skills}
    for skill in skills:
        for module in skill.modules:
            if module.uid in finished and module.uid not in taught:
                uids.add(module.uid)
    return uids


def _newest_evidence(skill: Skill, code: str, profile: Profile, read: set[str]) -> _Evidence | None:
    """Return the evidence that counts for a group of skills, or None if there is none.

    An area that was called weak stays so until a later score. Otherwise the newer of the group's
    rating and its area's score counts. `read` has the finished modules of the area.
    """
    newest = newest_score(profile, code, skill.area.name)
    named_weak_on = profile.weak_areas.get(code, {}).get(skill.area.name)
    if named_weak_on and (newest is None or newest.score.date <= named_weak_on):
        return _Evidence("weak", _KNOWN_OF_A_WEAK_AREA, is_tested=True, modules_read=None)

    rating = profile.ratings.get(code, {}).get(skill.key)
    rated = moment_of_rating(profile, code, skill.key)
    if rating is not None and (newest is None or rated > newest.moment):
        area_scores = [dated for dated in scores_in_order(profile, code) if dated.score.area]
        is_tested = any(dated.moment < rated for dated in area_scores)
        if rated_at := profile.rated_at.get(code, {}).get(skill.key):
            modules_read = rated_at.modules_read
        else:  # A rating of format 2 is older than every item that has a day.
            modules_read = len(read - profile.finished_on.keys())
        return _Evidence(
            "rating", rating / CAN_DO_IT, is_tested=is_tested, modules_read=modules_read
        )

    if newest:
        known = newest.score.percent / 100
        return _Evidence("score", known, is_tested=True, modules_read=newest.score.modules_read)
    return None


def readiness(
    exam: Exam, notes: list[Note], unread: Sequence[Item], deadline: date | None
) -> Readiness:
    """Return the exam with its weakest groups, and a summary of where the learner stands."""
    facts = []
    if deadline:
        days = (deadline - date.today()).days
        facts.append(f"{count(days, 'day')} left" if days >= 0 else "the deadline has passed")
    facts.append(f"{count(len(unread), 'item')} unread" if unread else "nothing unread")
    if score := exam.last_whole_score:
        facts.append(f"last score {score.percent:g}%")
    summary = f"{exam.code}: {', '.join(facts)}. Next: {_next_thing(exam, unread)}."
    weakest = [group.name for group in exam.weakest_groups]
    return Readiness(**dict(exam), weakest=weakest, notes=notes, summary=summary)


def _next_thing(exam: Exam, unread: Sequence[Item]) -> str:
    if exam.is_retired and exam.successor:
        return f"prepare for its successor, {exam.successor}"
    if unread:
        return f"read {unread[0].title}"
    if any(area.needs_new_rating or not area.evidence for area in exam.areas):
        return "rate yourself"
    if exam.scores and exam.weakest_groups:
        return f"revise {exam.weakest_groups[0].name}"
    return "take the practice assessment"


def read_score(text: str, exam: Exam, day: date | None = None) -> StoredScore:
    """Read a score from text such as "62", "62%" or "storage=40"."""
    name, _, number = text.rpartition("=")
    found = re.fullmatch(r"\s*([0-9]{1,3}(?:[.,][0-9]{1,2})?)\s*%?\s*", number)
    percent = float(found[1].replace(",", ".")) if found else None
    if percent is None or percent > 100:
        hint = (
            "Give a percentage from 0 to 100, as in --score 62 or --score storage=40. A real "
            "exam's score out of 1,000 is no percentage: give its areas. Nothing was saved."
        )
        raise UsageError(f"{shorten(text, 40)!r} is not a score.", hint=hint)
    area = area_named(name, exam) if "=" in text else None
    return StoredScore(
        date=day or date.today(),
        percent=int(percent) if percent.is_integer() else percent,
        area=area.name if area else None,
    )


def with_scores(profile: Profile, exam: Exam, scores: Sequence[StoredScore]) -> Profile:
    """Record scores. What was read before an area's newest score is read again, if that is low."""
    for score in scores:
        read: list[str] = []
        for area in exam.areas:
            if area.name == score.area:
                read += area.read_uids
        read_by_then = [uid for uid in read if profile.finished_on.get(uid, date.min) <= score.date]
        stored = score.model_copy(update={"modules_read": len(read_by_then)})
        profile = profile.with_scores(exam.code, [stored])
        newest = newest_score(profile, exam.code, score.area)
        if newest and newest.score == stored:
            profile = profile.without_weak_area(exam.code, score.area, until=score.date)
            if score.percent < 100 * WEAK_BELOW:
                profile = profile.with_to_read_again(read_by_then, wanted=True)
            else:
                profile = profile.with_to_read_again(read, wanted=False)
    return profile


def with_weak_areas(profile: Profile, exam: Exam, areas: Sequence[Area], day: date) -> Profile:
    """Record areas that the learner calls weak. What was read of them by then is read again."""
    for area in areas:
        profile = profile.with_weak_area(exam.code, area.name, day)
        read = [uid for uid in area.read_uids if profile.finished_on.get(uid, date.min) <= day]
        profile = profile.with_to_read_again(read, wanted=True)
    return profile


def scores_in_words(exam: Exam, scores: Sequence[Score]) -> str:
    each = (f"{score.percent:g}% for {score.area or 'the whole test'}" for score in scores)
    return f"Record for {exam.code} on {scores[0].date}: {'; '.join(each)}"


def area_named(name: str, exam: Exam) -> Area:
    """Return the one area of the exam whose name has these words, or raise an error."""
    if not exam.areas:
        message = f"The areas of {exam.code} are unknown without its study guide."
        raise UsageError(message, hint="Try again online with --refresh. Nothing was saved.")
    said = set(words.stems(name))
    found = [area for area in exam.areas if said and said <= set(words.stems(area.name))]
    exact = [area for area in found if said == set(words.stems(area.name))]
    found = exact or found
    if len(found) != 1:
        message = f"{shorten(name, 40)!r} names {count(len(found), 'area')} of {exam.code}."
        listed = "".join(f"\n  {area.name}" for area in found or exam.areas)
        raise UsageError(message, hint=f"Nothing was saved. Use a word of just one of:{listed}")
    return found[0]

"""Putting an exam's facts together with the learner's reading, ratings and scores."""

import re
from collections.abc import Sequence
from datetime import date
from statistics import fmean
from typing import Literal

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
    Exam,
    Group,
    Readiness,
    Successor,
)
from coursebot.learner.exams.exam_facts import ExamFacts, Skill
from coursebot.learner.exams.rules import rules_for
from coursebot.learner.exams.syllabus import for_exam
from coursebot.learner.profile.profile import CAN_DO_IT, Profile, RatedAt, Score, StoredScore

_KNOWN_OF_A_WEAK_AREA = 0.4  # it only orders the areas, and is never shown


def describe(facts: ExamFacts, profile: Profile) -> Exam:
    guide, record, retirement, code = facts.guide, facts.credential, facts.retirement, facts.code
    urls = {
        "Study guide": LEARN + guide_path(code),
        "Practice assessment": (guide and guide.practice_url) or ALL_ASSESSMENTS,
        "Certification": facts.page,
    }
    guide_url, practice_url, booking_url = urls.values()
    audience = (guide and guide.skills.audience) or (record and shorten(record.summary, 1500))
    successor = retirement.successor if retirement else None
    records = facts.credentials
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
        audience=audience or None,
        skills_as_of=guide.skills.as_of if guide else None,
        minutes=next((r.exam_minutes for r in records if r.exam_minutes), None),
        languages=list(next((r.languages for r in records if r.languages), [])),
        renewal_days=facts.renewal_days,
        links=[Link(title=title, url=url) for title, url in (urls | RULES).items()],
        rules=rules_for(code, _certification(facts) or "", facts.page),
        areas=[_area(area, facts, taught, profile) for area in facts.areas],
        scores=[Score(**dict(score)) for _, score in scores_in_order(profile, code)],
        reading=list(map(as_item, syllabus)),
        guide_url=guide_url,
        practice_url=practice_url,
        booking_url=booking_url,
        ceiling=_ceiling(profile, code),
    )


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
    return share if share < WEAK_BELOW and all(moment < newest.moment for moment in rated) else 1


def _area(
    area: SkillArea, facts: ExamFacts, taught: dict[str, list[Skill]], profile: Profile
) -> Area:
    finished, skills = set(profile.finished), [s for s in facts.skills if s.area is area]
    modules = {uid for uid, its_skills in taught.items() if its_skills and its_skills[0] in skills}
    modules |= {
        m.uid for s in skills for m in s.modules if m.uid in finished and m.uid not in taught
    }
    read = modules & finished

    ratings = profile.ratings.get(facts.code, {})
    # A rating of format 2 is older than every item that has a day.
    long_ago = RatedAt(scores=0, modules_read=len(read - profile.finished_on.keys()))
    rated_at = profile.rated_at.get(facts.code, {})
    newest = newest_score(profile, facts.code, area.name)
    area_scores = [dated for dated in scores_in_order(profile, facts.code) if dated.score.area]
    groups = []
    read_then = []
    evidence: Literal["rating", "score", "weak"] | None = "score" if newest else None
    named_weak_on = profile.weak_areas.get(facts.code, {}).get(area.name)
    is_named_weak = named_weak_on and not (newest and newest.score.date > named_weak_on)
    for skill in skills:
        rating = ratings.get(skill.key)
        rated = moment_of_rating(profile, facts.code, skill.key)
        known = None
        is_tested = False
        if is_named_weak:
            known = _KNOWN_OF_A_WEAK_AREA
            evidence = "weak"
            is_tested = True
        elif rating is not None and (newest is None or rated > newest.moment):
            known = rating / CAN_DO_IT
            evidence = "rating"
            is_tested = any(dated.moment < rated for dated in area_scores)
            read_then.append(rated_at.get(skill.key, long_ago).modules_read)
        elif newest:
            known = newest.score.percent / 100
            is_tested = True
            read_then.append(newest.score.modules_read)
        groups.append(
            Group(
                name=skill.group.name,
                skills=skill.group.skills,
                rating=rating,
                modules=[as_item(module).ticked(finished) for module in skill.modules],
                key=skill.key,
                known=known,
                is_tested=is_tested,
            )
        )
    return Area(
        name=area.name,
        weight=list(area.weight),
        groups=groups,
        modules_read=len(read),
        read_uids=sorted(read),
        modules_total=len(modules),
        known_percent=round(100 * fmean(g.known or 0 for g in groups)) if read_then else None,
        evidence=evidence,
        needs_new_rating=bool(read_then) and len(read) > max(read_then),
    )


def readiness(
    exam: Exam, notes: list[Note], unread: Sequence[Item], deadline: date | None
) -> Readiness:
    facts = [f"{count(len(unread), 'item')} unread" if unread else "nothing unread"]
    if deadline:
        days = (deadline - date.today()).days
        facts.insert(0, f"{count(days, 'day')} left" if days >= 0 else "the deadline has passed")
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
    """From "62", "62%" or "storage=40"."""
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
        read = [uid for area in exam.areas if area.name == score.area for uid in area.read_uids]
        read_by_then = [uid for uid in read if profile.finished_on.get(uid, date.min) <= score.date]
        stored = score.model_copy(update={"modules_read": len(read_by_then)})
        profile = profile.with_scores(exam.code, [stored])
        newest = newest_score(profile, exam.code, score.area)
        if newest and newest.score == stored:
            profile = profile.without_weak_area(exam.code, score.area, until=score.date)
            is_low = score.percent < 100 * WEAK_BELOW
            profile = profile.with_to_read_again(read_by_then if is_low else read, wanted=is_low)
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
    if not exam.areas:
        message = f"The areas of {exam.code} are unknown without its study guide."
        raise UsageError(message, hint="Try again online with --refresh. Nothing was saved.")
    said = set(words.stems(name))
    found = [area for area in exam.areas if said and said <= set(words.stems(area.name))]
    found = [area for area in found if said == set(words.stems(area.name))] or found
    if len(found) != 1:
        message = f"{shorten(name, 40)!r} names {count(len(found), 'area')} of {exam.code}."
        listed = "".join(f"\n  {area.name}" for area in found or exam.areas)
        raise UsageError(message, hint=f"Nothing was saved. Use a word of just one of:{listed}")
    return found[0]

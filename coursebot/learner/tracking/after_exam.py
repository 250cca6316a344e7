"""What follows from the exams that the learner has passed."""

from datetime import date

from coursebot.catalog import names
from coursebot.catalog.careers import CareerExam, all_careers
from coursebot.common.results import Result
from coursebot.learner.profile.profile import Profile
from coursebot.learner.profile.renewal import expiry


class Renewal(Result):
    code: str
    due: date | None  # None if the day of the pass is unknown


def next_exams(profile: Profile) -> list[CareerExam]:
    """The next exam of each career that has or needs a passed one. The newest pass comes first."""
    by_day = sorted(profile.passed, key=lambda code: profile.finished_on.get(code, date.min))
    found: list[CareerExam] = []
    for code in map(names.current_exam, reversed(by_day)):
        for career in all_careers().careers:
            codes, left = [exam.code for exam in career.exams], career.not_passed(profile.passed)
            if code in codes:
                found += [exam for exam in left if exam.code in codes[codes.index(code) :]][:1]
            elif any(exam.code == code for exam in career.needs_one_of):
                found += [exam for exam in left if not exam.is_fundamentals][:1]
    return list({exam.code: exam for exam in found}.values())


def renewals(profile: Profile) -> list[Renewal]:
    """The soonest first. A retired certification cannot be renewed."""
    found = []
    for code in profile.passed:
        if names.renewal_days(code) and not names.has_retired(code, date.today()):
            found.append(Renewal(code=code, due=expiry(code, profile.days_of_exam(code))))
    return sorted(found, key=lambda renewal: renewal.due or date.max)

"""What follows from the exams that the learner has passed."""

from datetime import date

from coursebot.catalog import names
from coursebot.catalog.careers import Career, CareerExam, all_careers
from coursebot.common.results import Result
from coursebot.learner.profile.profile import Profile
from coursebot.learner.profile.renewal import expiry


class Renewal(Result):
    code: str
    due: date | None  # None if the day of the pass is unknown


def next_exams(profile: Profile) -> list[CareerExam]:
    """Return the next exam of each career that has or needs a passed one, newest pass first."""
    by_day = sorted(profile.passed, key=lambda code: profile.finished_on.get(code, date.min))
    by_code: dict[str, CareerExam] = {}
    for passed_code in reversed(by_day):
        code = names.current_exam(passed_code)
        for career in all_careers().careers:
            if exam := _exam_after(code, career, profile):
                by_code[exam.code] = exam
    return list(by_code.values())


def _exam_after(code: str, career: Career, profile: Profile) -> CareerExam | None:
    """Return the career's next exam after this one, or None if it leads to none there."""
    codes = [exam.code for exam in career.exams]
    left = career.not_passed(profile.passed)
    if code in codes:
        from_there_on = codes[codes.index(code) :]
        return next((exam for exam in left if exam.code in from_there_on), None)
    if any(exam.code == code for exam in career.needs_one_of):
        return next((exam for exam in left if not exam.is_fundamentals), None)
    return None


def renewals(profile: Profile) -> list[Renewal]:
    """Return the renewals to come, soonest first. A retired certification has none."""
    found = []
    for code in profile.passed:
        if names.renewal_days(code) and not names.has_retired(code, date.today()):
            found.append(Renewal(code=code, due=expiry(code, profile.days_of_exam(code))))
    return sorted(found, key=lambda renewal: renewal.due or date.max)

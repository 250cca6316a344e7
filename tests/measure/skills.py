"""Whether exam plans teach the exams' skills. docs/evaluation.md has the method."""

from statistics import mean

import coursebot
from tests.measure import turns
from tests.support import QUESTIONS, read_lines

SKILLS = QUESTIONS.with_name("skills.jsonl")


def figures():
    """Covered, relevant and good first, over the groups and modules of all the exams."""
    labels, covered, relevant, good_first = read_lines(SKILLS), [], [], []
    with turns.learner_with_guides():
        for code in dict.fromkeys(label["exam"] for label in labels):
            grades = {each["group"]: each["relevant"] for each in labels if each["exam"] == code}
            planned = [
                item["uid"] for week in coursebot.plan(code)["weeks"] for item in week["items"]
            ]
            relevant += [any(uid in each for each in grades.values()) for uid in planned]
            for group in (g for a in coursebot.info(code)["exam"]["areas"] for g in a["groups"]):
                if 2 in (its := grades[group["name"]]).values():
                    covered.append(any(its.get(uid) == 2 for uid in planned))
                    good_first.append(any(its.get(m["uid"]) == 2 for m in group["modules"][:1]))
    return mean(covered), mean(relevant), mean(good_first)


def print_figures():
    print(f"\n{'Exam plans':40}    Covered   Relevant Good first")
    print(SKILLS.name.ljust(40), *(f"{value:10.2f}" for value in figures()))

"""How well chat lines, imports and exam skills are read: `make eval`. `make fit` scores search."""

import re
import sys
from pathlib import Path
from statistics import mean

from coursebot.actions.finding import SearchCourses
from coursebot.search.find import find
from tests.measure import first_turns, imports, labelled, skills, turns
from tests.measure.labelled import index_of
from tests.support import QUESTIONS, REAL_REPLY, SAMPLE_2026, read_lines

OWN_QUESTIONS = Path(__file__).with_name("own_questions.jsonl")


def titles_for_call(question):
    search = SearchCourses(**question["call"]).as_search()
    picks = find(search, index_of(REAL_REPLY), labelled.encoder()).picks
    return [pick.record.title for pick in picks]


def titles_for_line(question):
    with turns.learner(REAL_REPLY):
        result = turns.first_result(question["question"])
    return [course["title"] for course in result.get("courses", [])]


def print_own_questions():
    """Here the right answer is a pattern for the first title, or null for no answer."""
    print("\nThe repository's own questions")
    for form, titles_for in (("call", titles_for_call), ("line", titles_for_line)):
        right = []
        declined = []
        for question in read_lines(OWN_QUESTIONS):
            first = titles_for(question)[:1]
            if question["first"]:
                right.append(any(re.search(question["first"], title, re.I) for title in first))
            else:
                declined.append(not first)
        print(f"{form}: a right first title {mean(right):.2f}, declined {mean(declined):.2f}")


def main():
    if not QUESTIONS.exists():
        sys.exit("The evaluation needs the real catalogs and their questions in ../shared.")
    print_own_questions()
    turns.print_figures()
    first_turns.print_figures()
    imports.print_figures(index_of(SAMPLE_2026))
    skills.print_figures()


if __name__ == "__main__":
    main()

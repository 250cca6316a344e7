"""What to search for when a query names an exam."""

from coursebot.catalog import names, words
from coursebot.catalog.index import Index
from coursebot.catalog.records import GUIDE_KINDS


def resolve_exams(codes: list[str], index: Index) -> tuple[list[str], list[str]]:
    """The exams to search, and notes. An exam with no training is joined by a related one."""
    searched, notes = [], []
    for code in codes:
        searched.append(code)
        linked = index.for_exam(code)
        if retirement := names.retirement(code):
            notes.append(str(retirement))
        elif any(record.is_exam and record.retired for record in linked):
            notes.append(f"Exam {code} is retired.")
        if any(record.kind != "credential" for record in linked):
            continue
        stand_ins = [other for other in names.related_exams(code) if index.for_exam(other)]
        relation = "its successor" if retirement else "the exam that it replaced"
        instead = f"; showing that for {relation}, {stand_ins[0]}" if stand_ins else ""
        notes.append(f"No training was found for exam {code}{instead}.")
        searched += stand_ins[:1]
    return searched, notes


def subject_of_exams(codes: list[str], index: Index) -> str:
    """If no path or module is linked to the exams: the title to search for in their place."""
    linked = [record for code in codes for record in index.for_exam(code)]
    if any(record.kind not in GUIDE_KINDS for record in linked):
        return ""
    titles = [record.original_title for record in sorted(linked, key=lambda r: r.kind != "course")]
    title = next(filter(None, [*titles, *map(names.certification_title, codes)]), "")
    return " ".join(word for word in words.split(title) if word not in words.CERTIFICATION_GRADES)

"""The offers to find training, to look inside it and to read it."""

from coursebot.actions.finding import GetCourse, ListCareers, MoreResults, SearchCourses
from coursebot.actions.reading import NEXT, OpenLesson, open_bookmark
from coursebot.chat.no_model import follow_ups
from coursebot.chat.no_model.commands import command, search_command
from coursebot.chat.no_model.offer import Form, Offer, Offers
from coursebot.chat.no_model.plan_offers import offer_status
from coursebot.chat.no_model.situation import Situation


def search_offer(title: str, search: SearchCourses) -> Offer:
    """Return the offer that runs this search."""
    return Offer(title, search_command(search), search)


def offer_new_search(now: Situation) -> Offers:
    yield Offer("Search for a subject or a problem", "search WORDS", form=Form.SEARCH)


def offer_more(now: Situation) -> Offers:
    if now.last_search and now.last_search.courses:
        yield Offer("Show more results", "more", MoreResults())
    elif now.saved_plan:  # before any search, "what is next?" is about the plan
        yield from offer_status(now)


def offer_follow_up(name: str, now: Situation) -> Offers:
    last = now.last_search
    if last:
        search = follow_ups.with_changes(last, follow_ups.changes_for(name, last))
        yield search_offer(follow_ups.TITLES[name], search)


def offer_again(now: Situation) -> Offers:
    if now.last_search and now.last_search.courses:
        search = follow_ups.with_changes(now.last_search, {})
        yield search_offer("Show the results of the last search again", search)


def offer_refine(now: Situation) -> Offers:
    if not now.last_search:
        return
    limits = now.line.limits
    if now.line.slots.minutes:
        limits = limits | {"max_minutes": now.line.slots.minutes}
    if limits:
        listed = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in limits.items())
        yield search_offer(
            f"Search again, with {listed}", follow_ups.with_changes(now.last_search, limits)
        )
    title = "Narrow the results by level, length, kind or topic"
    search = command("search", now.last_search.asked.query)
    yield Offer(title, f"{search} --level LEVEL", form=Form.NARROW)


def offer_details(now: Situation) -> Offers:
    for code in now.line.slots.exams:
        yield _about_exam(code)
    for ref, item in now.items.items():
        yield Offer(f"Look inside: {item.title}", command("info", ref), GetCourse(ref=ref))
    if not (now.items or now.line.slots.exams):
        yield Offer("Look inside an item, an exam or a job", "info N", form=Form.DETAILS)


def offer_open(now: Situation) -> Offers:
    """Offer to open an item. It needs its form, so only a person at a terminal starts a browser."""
    for ref, item in now.items.items():
        title = f"Open in the browser: {item.title}"
        yield Offer(title, command("info", ref, "--open"), form=Form.OPEN, refs=(ref,))
    if now.has_list and not now.items:
        yield Offer("Open an item in the browser", "info N --open", form=Form.OPEN)


def offer_read(now: Situation) -> Offers:
    for ref, item in now.items.items():
        action = OpenLesson(ref=ref)
        yield Offer(f"Read here: {item.title}", command("read", ref), action, Form.READ)
    if now.items or now.is_general:
        yield Offer("Read a module's lessons here", "read N", form=Form.READ)
    elif open_bookmark(now.session):
        yield Offer("Go on reading where you stopped", "read", OpenLesson(), Form.READ)
    elif now.saved_plan:
        yield Offer("Read the plan's next module", "read next", OpenLesson(ref=NEXT), Form.READ)
    else:
        yield Offer("Read a module's lessons here", "read N", form=Form.READ)


def offer_go_on_reading(now: Situation) -> Offers:
    """Offer the unfinished module before the item that is in view."""
    if open_bookmark(now.session):
        yield Offer("Go on reading where you stopped", "read", OpenLesson(), Form.READ)
    yield from offer_read(now)


def offer_read_next(now: Situation) -> Offers:
    if now.saved_plan:
        yield Offer("Read the plan's next module", "read next", OpenLesson(ref=NEXT), Form.READ)
    yield from offer_read(now)


def _about_exam(code: str) -> Offer:
    title = f"Show exam {code}: its skills, rules and practice test"
    return Offer(title, command("info", code), GetCourse(ref=code))


def offer_exam(now: Situation) -> Offers:
    yield from map(_about_exam, now.exams)
    if not now.exams:
        yield Offer(
            "Show an exam: its skills, rules and practice test", "info EXAM", form=Form.DETAILS
        )


def offer_career(now: Situation) -> Offers:
    """Offer each job, the last first. In "I teach, and want to be a developer", that is wanted."""
    for job in reversed(now.line.slots.jobs):
        yield search_offer(
            f"Show the exams and training for this job: {job}", SearchCourses(query=job)
        )
    yield from offer_careers(now)


def offer_careers(now: Situation) -> Offers:
    yield Offer("List the jobs that you can train for", "careers", ListCareers())


def offer_liking(now: Situation) -> Offers:
    yield Offer("Find a job by what you enjoy", "careers", ListCareers(), Form.CAREERS)

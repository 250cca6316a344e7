"""Microsoft Learn: the two catalog APIs over one catalog, its pages, and transcripts."""

from urllib.parse import urlencode

from tests.standins.http import Response, Server, json_response

TOKEN = "platform-token-0123456789"
GUIDES = "/en-us/credentials/certifications/resources/study-guides"
MODULES = "/en-us/training/modules"
BROWSE = "/en-us/credentials/browse/"
WITHDRAWN = Response(status=302, headers={"Location": BROWSE})
_TYPES = (
    "modules units learningPaths appliedSkills certifications mergedCertifications exams courses"
)
_TAXONOMIES = "levels roles products subjects"
_PLATFORM_LISTS = {
    "modules": "modules",
    "learning-paths": "learningPaths",
    "courses": "courses",
    "certifications": "certifications",
    "exams": "exams",
}


class LearnServer(Server):
    def __init__(self, catalog):
        super().__init__()
        self.catalogs = {"en-us": catalog}
        self.faults = []  # responses, or functions that make one, to send first
        self.retired = False  # whether the anonymous API has been switched off
        self.page_size = 100
        self.guides = {}  # by code: Markdown, a Response, or a function that makes one
        self.module_pages = {}  # by slug
        self.units = {}  # by "module-slug/unit-slug"
        self.transcripts = {}  # by share id
        self.catalog_url = f"{self.url}/api/catalog/"
        self.platform_url = f"{self.url}/api/v1"

    def handle(self, request):
        if self.faults:
            fault = self.faults.pop(0)
            return fault(request) if callable(fault) else fault
        catalog = self.catalogs.get(request.query.get("locale", "en-us"), self.catalogs["en-us"])
        if request.path.rstrip("/") == "/api/catalog":
            return _error(410) if self.retired else _catalog_reply(catalog, request.query)
        if name := _PLATFORM_LISTS.get(request.path.removeprefix("/api/v1/")):
            return self._page(catalog, name, request)
        return self._site(request)

    def _site(self, request):
        folder, _, name = request.path.rstrip("/").rpartition("/")
        if folder == "/api/profiles/transcript/share" and name in self.transcripts:
            return json_response(self.transcripts[name])
        if request.path == BROWSE:
            return Response(b"# Browse Credentials\n", content_type="text/markdown")
        guides = {code.lower(): page for code, page in self.guides.items()}
        page = {GUIDES: guides, MODULES: self.module_pages}.get(folder, {}).get(name)
        page = page or self.units.get(request.path.removeprefix(f"{MODULES}/"))
        if not isinstance(page, str):
            return (page(request) if callable(page) else page) or _error(404)
        if "text/markdown" not in (request.query.get("accept"), request.headers.get("accept")):
            return Response(b"<!DOCTYPE html><html></html>", content_type="text/html")
        return Response(page.encode(), content_type="text/markdown")

    def requests_for(self, part):
        return [request for request in self.requests if part in request.path]

    def _page(self, catalog, name, request):
        query = request.query
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return _error(401)
        size = int(query.get("maxpagesize", 30))
        if query.get("api-version") != "2023-11-01-preview" or size > 100:
            return _error(400)
        start = int(query.get("cursor", 0))
        end = start + min(size, self.page_size)
        records = catalog.get(name, [])
        page = {"value": [as_platform_record(record, catalog) for record in records[start:end]]}
        if end < len(records):
            page["nextLink"] = f"{self.url}{request.path}?{urlencode(query | {'cursor': end})}"
        return json_response(page)


def _error(status):
    return json_response({"error": {"message": "No."}}, status)


def _catalog_reply(catalog, query):
    known = f"{_TYPES} {_TAXONOMIES}".split()
    types = query["type"].split(",") if "type" in query else known
    if set(types) - set(known) or query.keys() - {"type", "locale", "level", "role", "product"}:
        return _error(400)
    return json_response({name: filtered(catalog.get(name, []), query) for name in types})


def filtered(records, query):
    """A filter matches its literal tag, and drops records without that field."""
    for name in query.keys() & {"level", "role", "product"}:
        wanted = set(query[name].lower().split(","))
        records = [record for record in records if wanted & set(record.get(f"{name}s", []))]
    return records


def as_platform_record(record, catalog):
    """No popularity, rating, product hierarchy or study guide; no locale or query in the URL."""
    names = {
        tag["id"]: tag["name"]
        for family in catalog["products"] + catalog["roles"]
        for tag in (family, *family.get("children", []))
    }
    url = (
        record["url"]
        .partition("?")[0]
        .replace("docs.microsoft.com/en-us/learn", "learn.microsoft.com/training")
    )
    return {
        "id": record["uid"],
        "title": record["title"],
        "url": url.replace("/en-us/", "/"),
        "summary": record.get("summary"),
        "subtitle": record.get("subtitle"),
        "durationInMinutes": record.get("duration_in_minutes"),
        "durationInHours": record.get("duration_in_hours"),
        "courseNumber": record.get("course_number"),
        "examNumber": record.get("display_name"),
        "updatedAt": record.get("last_modified"),
        "modules": [{"id": uid} for uid in record.get("modules", [])],
        "studyGuide": [],
        "levels": [{"id": level, "name": ""} for level in record.get("levels", [])],
        **{
            tags: [{"id": tag, "name": names.get(tag, tag)} for tag in record.get(tags, [])]
            for tags in ("roles", "products")
        },
    }

"""The model hub, as far as a download of single files needs it."""

import hashlib

from coursebot.search.encoder.files import MODEL, REPOSITORY, REVISION
from tests.standins.http import Response, Server


class FileHost(Server):
    """The second host, which has the large files. `send` turns a file into the reply's body."""

    def __init__(self, contents):
        super().__init__()
        self.contents = contents
        self.status = 200
        self.send = bytes

    def handle(self, request):
        if self.status != 200 or "Signature" not in request.query:
            return Response(status=403 if self.status == 200 else self.status)
        content = self.contents[request.path.removeprefix("/")]
        headers = {"Content-Length": len(content)}
        return Response(self.send(content), headers=headers, content_type="binary/octet-stream")


class HubServer(Server):
    """It has only the pinned revision, and redirects the model file to `file_host`."""

    def __init__(self, contents):
        super().__init__()
        self.contents = contents  # by file name
        self.status = 200
        self.file_host = FileHost(contents)
        self.redirect_url = self.file_host.url.replace("127.0.0.1", "localhost")

    def handle(self, request):
        name = request.path.removeprefix(f"/{REPOSITORY}/resolve/{REVISION}/")
        if self.status != 200 or name not in self.contents:
            return Response(status=self.status if name in self.contents else 404)
        content = self.contents[name]
        etag = f'"{hashlib.sha256(content).hexdigest()}"'
        if name == MODEL:
            headers = {
                "Location": f"{self.redirect_url}/{name}?Signature=made-up",
                "X-Linked-ETag": etag,
                "X-Linked-Size": len(content),
                "X-Repo-Commit": REVISION,
            }
            return Response(status=302, headers=headers)
        headers = {"ETag": etag, "X-Repo-Commit": REVISION}
        return Response(content, headers=headers, content_type="application/octet-stream")

    def __enter__(self):
        self.file_host.__enter__()
        return super().__enter__()

    def __exit__(self, *details):
        self.file_host.__exit__(*details)
        super().__exit__(*details)

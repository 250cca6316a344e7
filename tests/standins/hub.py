"""The model hub, as far as a download of single files needs it."""

import hashlib

from coursebot.meaning.files import REPOSITORY, REVISION
from tests.standins.http import Response, Server


class HubServer(Server):
    """It has only the pinned revision. `contents` is by file name."""

    def __init__(self, contents):
        super().__init__()
        self.contents, self.status = contents, 200

    def handle(self, request):
        name = request.path.removeprefix(f"/{REPOSITORY}/resolve/{REVISION}/")
        if self.status != 200 or name not in self.contents:
            return Response(status=self.status if name in self.contents else 404)
        content = self.contents[name]
        headers = {"ETag": f'"{hashlib.sha256(content).hexdigest()}"', "X-Repo-Commit": REVISION}
        return Response(content, headers=headers, content_type="application/octet-stream")

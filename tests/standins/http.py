"""A small HTTP server on loopback, for the stand-ins to build on."""

import contextlib
import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: dict | None


@dataclass
class Response:
    body: bytes | Iterable[bytes] = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    content_type: str = "application/json"


def json_response(value, status=200, headers=None):
    return Response(json.dumps(value).encode(), status, headers or {})


class Server:
    def __init__(self):
        self.requests = []
        self.released = threading.Event()  # ends every stall
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                raw = self.rfile.read(int(self.headers.get("content-length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                query = dict(parse_qsl(url.query))
                request = Request(url.path, query, headers, json.loads(raw) if raw else None)
                server.requests.append(request)
                with contextlib.suppress(ConnectionError):
                    self.answer(server.handle(request))

            do_POST = do_HEAD = do_CONNECT = do_GET

            def answer(self, response):
                whole = isinstance(response.body, bytes)
                self.send_response(response.status)
                headers = {"Content-Type": response.content_type}
                headers |= {"Content-Length": len(response.body)} if whole else {}
                for name, value in (headers | response.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                if self.command == "HEAD":
                    return
                for chunk in [response.body] if whole else response.body:
                    self.wfile.write(chunk)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def use_tls(self, context):
        self._http.socket = context.wrap_socket(self._http.socket, server_side=True)
        self.url = self.url.replace("http:", "https:")

    def handle(self, request):
        raise NotImplementedError

    def stall(self):
        self.released.wait(30)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self._http.shutdown()
        self._http.server_close()

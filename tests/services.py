"""Local servers that follow the documented contracts of Wikimedia, X, Delphi and Jetstream."""

import json
import re
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

DELPHI_HEADER = "signal,report_time,geo_type,geo_value,fill_method,reference_time,age_group,value"


class Web:
    """A fault is None for a normal reply, "drop", "cut", a status, or a status with headers and a body."""

    def __init__(self):
        self.requests, self.faults = [], []
        self.archive, self.erviss = [], ""  # Rows of Delphi's, and ECDC's file.
        self.views = {}  # By title, or None for all pages, and then by day.
        self.tweets, self.total, self.word = lambda query, day: [], 1000, "tweet"

    def answer(self, path, query, headers):
        if path == "/v5/archive/":
            rows = [
                row for row in self.archive if row.split(",")[:3:2] == [query["signal"], query["geo_type"]]
            ]
            return 200, "\n".join([DELPHI_HEADER, *rows])
        if path.startswith("/views/"):
            return self.page_views(path) if headers["User-Agent"] else (403, "")
        if path.startswith("/2/"):
            return self.x(path, query) if headers["Authorization"] == "Bearer secret" else (401, {})
        return 200, self.erviss

    def page_views(self, path):
        found = re.fullmatch(
            r"/views/(?:aggregate/\w+\.wikipedia/all-access/user/daily/(\d{8})00/(\d{8})00"
            r"|per-article/\w+\.wikipedia/all-access/user/([^/ ]+)/daily/(\d{8})/(\d{8}))",
            path,
        )
        if not found:
            return 400, {}
        first, last = map(date.fromisoformat, (found[1] or found[4], found[2] or found[5]))
        views = self.views.get(found[3] and unquote(found[3]).replace("_", " "), {})
        items = [
            {"timestamp": f"{day:%Y%m%d}00", "views": n} for day, n in views.items() if first <= day <= last
        ]
        return (200, {"items": items}) if items else (404, {"detail": "Not found"})

    def x(self, path, query):
        start, end = (datetime.fromisoformat(query[name]) for name in ("start_time", "end_time"))
        now = datetime.now(UTC)
        if not now - timedelta(7) <= start < end < now or len(query["query"]) > 512:
            return 400, {}
        if path == "/2/tweets/counts/recent":
            return 200, {"data": [], "meta": {f"total_{self.word}_count": self.total}}
        first, size = int(query.get("next_token", 0)), int(query["max_results"])
        if not 10 <= size <= 100 or f"{self.word}.fields" not in query:
            return 400, {}
        noon = start + timedelta(hours=12)
        texts = self.tweets(query["query"], noon.date())
        data = [
            {"id": f"{hash(query['query'])} {noon} {n}", "created_at": noon.isoformat(), "text": text}
            for n, text in enumerate(texts)
        ][first : first + size]
        meta = {"result_count": len(data)} | (
            {"next_token": str(first + size)} if first + size < len(texts) else {}
        )
        return 200, {"meta": meta} | ({"data": data} if data else {})


@contextmanager
def web():
    state = Web()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            query = dict(parse_qsl(address.query))
            state.requests.append(SimpleNamespace(path=address.path, query=query, headers=self.headers))
            fault = state.faults.pop(0) if state.faults else None
            if fault == "drop":
                return
            (status, body), headers = state.answer(address.path, query, self.headers), {}
            if fault not in (None, "cut"):
                status, headers, body = fault if isinstance(fault, tuple) else (fault, {"Retry-After": 0}, "")
            content = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(content) + 50 * (fault == "cut")}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        base = f"http://127.0.0.1:{server.server_port}"
        state.settings = {
            "DELPHI_URL": f"{base}/v5/",
            "ERVISS_URL": f"{base}/rates.csv",
            "WIKIMEDIA_URL": f"{base}/views/",
            "X_URL": f"{base}/2/",
        }
        try:
            yield state
        finally:
            server.shutdown()


def second_version(event):
    payload = {"did": event["did"], **event.get("commit", {})}
    payload |= {"account": event["account"]} if "account" in event else {}
    payload["time"] = datetime.fromtimestamp(event["time_us"] / 1e6, UTC).isoformat()
    return {"$type": "message", "payload": {"$type": f"#{event['kind']}", **payload}}


@contextmanager
def jetstream():
    """Replays `events` from the cursor, then goes live. A fault is a status, or a slice before a drop."""
    state = SimpleNamespace(events=[], faults=[], cursors=[])

    def admit(connection, request):
        path, query = urlsplit(request.path).path, dict(parse_qsl(urlsplit(request.path).query))
        if query.get("wantedCollections" if path == "/subscribe" else "collections") != "app.bsky.feed.post":
            return connection.respond(400, "")
        state.cursors.append(int(query["cursor"]))
        connection.fault = state.faults.pop(0) if state.faults else None
        return connection.respond(connection.fault, "") if isinstance(connection.fault, int) else None

    def stream(connection):
        shape = (lambda event: event) if connection.request.path.startswith("/subscribe") else second_version
        events = [event for event in state.events if event["time_us"] >= state.cursors[-1]]
        with suppress(ConnectionClosed):
            for noise in ({"$type": "message", "payload": {"$type": "#info", "name": "OutdatedCursor"}}, [1]):
                connection.send(json.dumps(noise))
            for event in events[connection.fault or slice(None)]:
                connection.send(json.dumps(shape(event)))
            if connection.fault is None:
                now = round(datetime.now(UTC).timestamp() * 1e6)
                connection.send(json.dumps(shape({"did": "did:plc:z", "time_us": now, "kind": "identity"})))

    with serve(stream, "127.0.0.1", 0, process_request=admit) as server:
        Thread(target=server.serve_forever).start()
        state.address = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        try:
            yield state
        finally:
            server.shutdown()

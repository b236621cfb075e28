"""An S3 server and a stand-in for the Hub, on loopback."""

import json
import logging
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from moto.server import ThreadedMotoServer

TOKEN = "madeUpLogin"


def closed_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


def isolated(home):
    """Variables with which no client looks for a login, or for any host but ours."""
    nowhere = f"http://127.0.0.1:{closed_port()}"
    kept = {k: v for k, v in os.environ.items() if not k.upper().startswith(("AWS_", "HF_"))}
    return kept | {
        "HOME": str(home),
        "no_proxy": "127.0.0.1",
        "AWS_ACCESS_KEY_ID": "madeUp",
        "AWS_SECRET_ACCESS_KEY": "madeUp",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": nowhere,
        "AWS_MAX_ATTEMPTS": "1",
        "HF_ENDPOINT": nowhere,
        "HF_HUB_DISABLE_TELEMETRY": "1",
    }


class Bucket(logging.Handler):
    """Moto, with the lines of its log."""

    def __init__(self):
        super().__init__()
        self.requests = []
        log = logging.getLogger("werkzeug")
        log.addHandler(self)
        log.setLevel(logging.INFO)
        log.propagate = False
        self.server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        self.server.start()
        self.url = f"http://127.0.0.1:{self.server.get_host_and_port()[1]}"

    def emit(self, record):
        self.requests.append(record.getMessage())

    def put(self, bucket, files):
        from moto.s3.models import s3_backends

        backend = s3_backends["123456789012"]["aws"]
        backend.create_bucket(bucket, "us-east-1")
        for key, content in files.items():
            backend.put_object(bucket, key, content)


class Hub(ThreadingHTTPServer):
    """Its listings come two entries at a time. A repository's name says how it behaves."""

    def __init__(self, repositories):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.repositories = repositories
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class HubHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        self.server.requests.append(self.path)

    def answer(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def entries(self, files, folder, is_recursive):
        prefix, found = f"{folder}/" if folder else "", {}
        for name, content in files.items():
            parts = name[len(prefix) :].split("/") if name.startswith(prefix) else []
            for depth in range(1, (len(parts) if is_recursive else min(len(parts), 1)) + 1):
                path = prefix + "/".join(parts[:depth])
                kind = "file" if path == name else "directory"
                found[path] = {"type": kind, "path": path, "oid": "0" * 40, "size": len(content)}
        return list(found.values())

    def do_GET(self):
        url = urlsplit(self.path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        parts = unquote(url.path).removeprefix("/api/models").strip("/").split("/")
        name, action, path = "/".join(parts[:2]), "".join(parts[2:3]), "/".join(parts[4:])
        files = self.server.repositories.get(name)
        is_known = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if files is None or ("private" in name and not is_known):
            self.answer(404, {"error": "Repository not found"}, X_Error_Code="RepoNotFound")
        elif action == "resolve" and "gated" in name:
            self.answer(403, {"error": "Not on the list"}, X_Error_Code="GatedRepo")
        elif action == "resolve":
            self.answer(200, files[path])
        elif action == "tree":
            entries = self.entries(files, path, query.get("recursive", "").lower() == "true")
            start = int(query.get("cursor", 0))
            rest = (
                f"{self.server.url}{url.path}?recursive={query.get('recursive')}&cursor={start + 2}"
            )
            more = {"Link": f'<{rest}>; rel="next"'} if start + 2 < len(entries) else {}
            self.answer(200, entries[start : start + 2], **more)
        else:
            self.answer(200, {"id": name, "sha": "0" * 40})

    do_HEAD = do_GET

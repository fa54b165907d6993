"""Answers the browser's requests, each as one user. No port is open, and no cookie leaves this process."""

from __future__ import annotations

import base64
import contextlib

from odoo import http
from odoo.service import security
from werkzeug.test import EnvironBuilder, run_wsgi_app

from .stage import VERSION, Stage

PASSED_HEADERS = ("Content-Type", "Location")


class Web:
    def __init__(self, stage: Stage, scratch: str) -> None:
        self.stage = stage
        self.sessions: dict[int, str] = {}
        # The server itself must never find these sessions.
        http.root.session_store.path = scratch
        if VERSION >= 16:
            self.application = http.root
        else:
            from odoo.service.wsgi_server import application

            self.application = application

    def answer(self, user: int, origin: str, method: str, path: str, content_type: str, body: str) -> dict:
        route, _, query = path.partition("?")
        # A bundle takes seconds to build. It is stored for real, as after any visit, so that the next run has it.
        is_bundle = VERSION >= 17 and route.startswith("/web/assets/")
        request = EnvironBuilder(
            path=route,
            base_url=origin,
            query_string=query,
            method=method,
            content_type=content_type or None,
            data=base64.b64decode(body),
            headers={} if is_bundle else {"Cookie": f"session_id={self._session(user)}"},
            environ_base={"REMOTE_ADDR": "127.0.0.1", "HTTP_USER_AGENT": "Mozilla/5.0 Chrome/120.0.0.0 Safari/537.36"},
        )
        with self.stage.isolation.suspended() if is_bundle else contextlib.nullcontext():
            chunks, status, headers = run_wsgi_app(self.application, request.get_environ(), buffered=True)
            content = b"".join(chunks)
        return {
            "status": int(status.split()[0]),
            "headers": [[name, headers[name]] for name in PASSED_HEADERS if name in headers],
            "body": base64.b64encode(content).decode(),
        }

    def _session(self, user: int) -> str:
        if user not in self.sessions:
            store = http.root.session_store
            session = store.new()
            if VERSION >= 16:
                session.update(http.get_default_session())
            with self.stage.env(user) as env:
                session.update(db=env.cr.dbname, uid=user, login=env.user.login, context=dict(env.context))
                session["session_token"] = security.compute_session_token(session, env)
            store.save(session)
            self.sessions[user] = session.sid
        return self.sessions[user]

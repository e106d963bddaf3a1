"""Flower behind postroom's logins, with replay and the queues' controls from the ledger."""

import asyncio
from pathlib import Path
from typing import Any

from flower import urls
from flower.app import Flower
from flower.options import default_options
from tornado import httpserver, httputil, ioloop, template

from ops.flower import pages, queues
from ops.ports import listen
from workers import broker, heartbeat, schedule
from workers.runtime import Runtime

TEMPLATES = Path(__file__).parent / "templates"
TASKS_KEPT = 5000
_OPEN_PATHS = ("/login", "/healthcheck")


class Dashboard(Flower):  # type: ignore[misc]
    def __init__(self, runtime: Runtime, redis_url: str) -> None:
        # Flower's own controls could revoke a task or start any other, behind the ledger's back.
        default_options.read_only = True
        default_options.enable_events = False
        default_options.max_tasks = TASKS_KEPT
        default_options.purge_offline_workers = 300
        settings = {**urls.settings, "template_loader": Loader(urls.settings["template_path"])}
        super().__init__(capp=broker.create_app(redis_url), io_loop=ioloop.IOLoop.current(), **settings)
        self.runtime, self.redis_url = runtime, redis_url
        self.add_handlers(".*", [*pages.ROUTES, *queues.ROUTES])

    def find_handler(self, request: httputil.HTTPServerRequest, **options: Any) -> Any:
        """The one gate. Flower's own pages and any that a later version adds are all behind it."""
        is_open = request.path in _OPEN_PATHS or request.path.startswith("/static/")
        if is_open or pages.admin_of(request, self.runtime):
            return super().find_handler(request, **options)
        return self.get_handler_delegate(request, pages.ToLogin)


class Loader(template.Loader):
    """Ours come first. Each of Flower's can be extended as `stock-NAME`."""

    def _create_template(self, name: str) -> template.Template:
        ours = TEMPLATES / name
        source = (ours if ours.exists() else Path(self.root) / name.removeprefix("stock-")).read_text("utf-8")
        if name == "navbar.html":
            # It has no block to extend.
            source = source.replace("</ul>", '{% include "tabs.html" %}</ul>', 1)
        return template.Template(source, name=name, loader=self)


def serve(runtime: Runtime, redis_url: str) -> None:
    listener = listen(runtime.settings.home, "flower", runtime.settings.flower)
    listener.setblocking(False)
    stopping = schedule.stop_signal()

    async def run() -> None:
        dashboard = Dashboard(runtime, redis_url)
        httpserver.HTTPServer(dashboard).add_socket(listener)
        dashboard.events.start()
        await asyncio.to_thread(stopping.wait)

    with heartbeat.beating(redis_url, "flower"):
        asyncio.run(run())

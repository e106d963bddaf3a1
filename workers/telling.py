"""The clerk's chores that give notices. Each subscriber has a thread, so none holds up another."""

import threading
import time
from functools import partial

from workers.runtime import Runtime
from workers.schedule import Chore, run_chores

#: How long a stopping process waits for a notice that is on its way, which would otherwise be sent again.
PARTING_SECONDS = 8


def lookout_chores(runtime: Runtime) -> dict[str, list[Chore]]:
    """By thread. A notice of fraud does not wait for the book."""
    lookout = runtime.make_lookout()
    # The book needs the handlers, which a fleet that runs for a moment need not load for nobody's sake.
    is_awaited = any(each.takes_notices for each in runtime.subscribers.values())
    first = 0 if is_awaited else time.monotonic() + 30
    return {
        "waiting": [
            Chore("look at all that waits", 86400, lookout.start_over),
            Chore("tell of mail", 2, lookout.look_at_mail),
        ],
        "points": [Chore("tell of points", 10, lookout.look_at_book, first)],
    }


def start_couriers(runtime: Runtime, stopping: threading.Event) -> list[threading.Thread]:
    threads = []
    for name, courier in runtime.make_couriers().items():
        chores = [Chore(f"notices to {name}", 1, partial(courier.go_round, stopping.is_set))]
        threads.append(threading.Thread(target=run_chores, args=(chores, stopping), name=name, daemon=True))
        threads[-1].start()
    return threads


def tell_once(runtime: Runtime) -> None:
    """For `postroom run`, which starts no clerk."""
    if couriers := runtime.make_couriers():
        lookout = runtime.make_lookout()
        lookout.look_at_mail()
        lookout.look_at_book()
        for courier in couriers.values():
            courier.go_round()

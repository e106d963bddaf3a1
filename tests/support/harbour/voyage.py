"""A folder of handlers with cues and no weights, so that the phrase machinery can be tested without a model."""

from handlers.kit import ActionSpec, CuedHandler, values


class Voyage(CuedHandler):
    category = "voyage"
    description = "A carrier says where a container is."
    actions = (
        ActionSpec("box.departed", cues="sailed; container left", fields=("eta",), past=True),
        ActionSpec("box.delayed", cues="rolled", fields=("eta",), adverse=True, foreseen=True),
        ActionSpec("box.arrived", cues="arrived", past=True, outranks=("box.departed",)),
        ActionSpec("box.delivered", cues="delivered", past=True, outranks=("box.departed", "box.arrived")),
        ActionSpec("box.cleared", cues="customs cleared", past=True),
    )

    def complete(self, mail, action):
        has_eta = action.name in ("box.departed", "box.delayed")
        return action.carrying(eta=values.date_in(mail, values.ETA)) if has_eta else action


class Packing(CuedHandler):
    category = "packing"
    description = "A packer says that the crates can be collected."
    templates = ("packing_request",)
    actions = (ActionSpec("crates.packed", cues="crates packed"),)

from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles

WORDS = Lexicon(__file__)


class LabSample(CuedHandler):
    category = "lab_sample"
    description = (
        "A testing laboratory says that it has our sample, or that it cannot test it because it is damaged, too small "
        "or wrong. A rejected sample is not also a received one. Not the result of a test, a sample that is still on "
        "its way, or a supplier's word about a sample."
    )
    templates = ("sample_dispatch",)
    answered_by = ("lab.passed", "lab.failed")
    actions = (
        ActionSpec(
            "lab.sample_received",
            "The lab has received the sample",
            roles=roles.LAB,
            past=True,
            # "Received, thanks" may be this news, so it must not close as a courtesy.
            cues="~ received|arrived",
        ),
        ActionSpec(
            "lab.sample_rejected",
            "The lab cannot test the sample",
            roles=roles.LAB,
            adverse=True,
            asks=True,
            foreseen=True,
            outranks=("lab.sample_received",),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if mail.template not in self.templates and mail.roles.isdisjoint(roles.LAB):
            shown = WORDS.found("laboratory", mail.text, mail.subject, mail.signature, mail.sender or "")
            action = action if shown else action.doubted("Nothing shows that a laboratory wrote it")
        return action

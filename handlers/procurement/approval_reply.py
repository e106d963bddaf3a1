from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles

WORDS = Lexicon(__file__)


class ApprovalReply(CuedHandler):
    category = "approval_reply"
    description = (
        "A manager or a colleague answers our request for approval: yes, no, or not until something is changed. "
        "A yes with a condition asks for changes."
    )
    templates = ("approval_request",)
    answers_only = True
    topic = WORDS["topic"]
    actions = (
        ActionSpec(
            "approval.granted",
            "Yes, with no condition",
            roles=roles.APPROVER,
            sensitive=True,
            cues=WORDS["granted"],
            caveats=WORDS["granted_caveats"],
        ),
        ActionSpec(
            "approval.refused",
            "No",
            roles=roles.APPROVER,
            cues=WORDS["refused"],
            adverse=True,
            caveats=WORDS["refused_caveats"],
            foreseen=True,
        ),
        ActionSpec(
            "approval.changes_requested",
            "Something must change first, or yes on a condition",
            roles=roles.APPROVER,
            cues=WORDS["changes_requested"],
            adverse=True,
            asks=True,
            foreseen=True,
            outranks=("approval.granted",),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if mail.template not in self.templates and mail.roles.isdisjoint(roles.APPROVER):
            return action.doubted("The mail does not answer a request for approval")
        return action

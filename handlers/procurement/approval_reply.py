from handlers.kit import Action, ActionSpec, CuedHandler, Mail, Resolution, roles


class ApprovalReply(CuedHandler):
    category = "approval_reply"
    description = (
        "A manager or a colleague answers our request for approval. It is granted only by a yes with no condition. A "
        "conditional yes, a yes to a part, or a no until something is changed asks for changes. A plain no is a "
        "refusal. A question, a promise to look, or passing the decision to someone else is none of these."
    )
    templates = ("approval_request",)
    answers_only = True
    actions = (
        ActionSpec(
            "approval.granted",
            "The request is approved with no condition",
            roles=roles.APPROVER,
            sensitive=True,
        ),
        ActionSpec(
            "approval.refused",
            "The request is refused",
            roles=roles.APPROVER,
            adverse=True,
            foreseen=True,
        ),
        ActionSpec(
            "approval.changes_requested",
            "The request needs changes to be approved",
            roles=roles.APPROVER,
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

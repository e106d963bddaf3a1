from handlers.kit import Action, ActionSpec, CuedHandler, Mail, Phrases, Resolution, roles

GRANTED = """
    approved|authorised|authorized|signed_off|green_light; i|we approve|authorise|authorize|sign_off; ^ approve $
    go ahead; please go_ahead|proceed; approval granted|given; have my approval|ok|blessing|sign_off; happy to approve
    fine|ok|okay|good by|with|for|from me; ok|okay|good|fine|happy to proceed|go|order; no objection*
    ~ ^ yes|ok|okay|agreed|fine
    genehmigt|freigegeben|einverstanden; freigabe erteilt; approuve*|bon_pour_accord|feu_vert; je valide
    ~ valide|d_accord
    aprobad*|apruebo|autorizad*|autorizo|visto_bueno|adelante; approvat*|approvo|autorizzat*|autorizzo|via_libera
    goedgekeurd|akkoord; aprovad*|aprovo|pode_avancar|pode_seguir; 批准|同意|审批通过
"""
REFUSED = """
    not approved|approving|authorised|authorized; can_not|will_not|do_not|unable_to|not_going_to approve|sign|authori*
    ^ rejected|declined|refused|denied; i|we reject|decline|refuse|rejecting|declining|refusing; answer is no; is a no
    request|approval rejected|declined|refused|denied; do_not proceed|go_ahead|place|order; ~ ^ no $; ~ not this time
    abgelehnt|nicht_genehmigt|nicht_freigegeben|keine_freigabe; lehne .. ab; je refuse; ^ refuse|refusee $
    pas approuve*
    rechazad*|denegad*|no_apruebo|no_aprobad*|no_autorizo; respint*|rifiutat*|non_approv*; afgewezen|afgekeurd
    niet|geen akkoord|goedgekeurd; recusad*|rejeitad*|reprovad*|nao_aprov*; 不批准|不同意|驳回|不予批准|拒绝
"""
CONDITIONS = """
    provided|providing|on_condition|subject_to|as_long_as|so_long_as|only_if|conditional*|with_one_change|one_condition
    sofern|vorausgesetzt|bedingung|vorbehalt*|a_condition|sous_reserve|siempre_que|condicion|purche|a_patto|condizione
    mits|voorwaarde|desde_que|condicao|前提|条件
"""
YES = "approv*|yes|ok|okay|fine|go_ahead|agreed|happy|genehmigt|freigegeben|einverstanden|accord|aprob*|akkoord|aprov*"
CHANGES = "\n".join(f"{YES} .. {line}" for line in CONDITIONS.strip().splitlines())
CHANGES += """
    resubmit|re_submit; please resubmit|re_submit|revise|amend|rework; before i can? approve|sign
    changes needed|required
    will approve|sign .. once|if|when|after; ~ send it back; ~ come back to me; ~ reduce|renegotiate|change|revise|amend
    erneut|neu vorlegen|einreichen; ~ uberarbeit*; resoumettre; ~ modifier|revoir; volver a presentar|enviar
    ripresenta*; opnieuw indienen; reenvi*; 重新提交|修改后
"""
RESERVATION = Phrases(CONDITIONS, "if|but|however|except|only|once|unless|first|aber|wenn|mais|si|pero|ma|maar|mas|但")


class ApprovalReply(CuedHandler):
    category = "approval_reply"
    description = (
        "A manager or a colleague answers our request for approval: yes, no, or not until something is changed. "
        "A yes with a condition asks for changes."
    )
    templates = ("approval_request",)
    topic = "approv*|sign_off|budget|genehmig*|freigabe|approb*|aprob*|goedkeur*|aprov*|审批"
    actions = (
        ActionSpec("approval.granted", "Yes, with no condition", roles=roles.APPROVER, sensitive=True, cues=GRANTED),
        ActionSpec("approval.refused", "No", roles=roles.APPROVER, cues=REFUSED, foreseen=True),
        ActionSpec(
            "approval.changes_requested",
            "Something must change first, or yes on a condition",
            roles=roles.APPROVER,
            cues=CHANGES,
            foreseen=True,
            outranks=("approval.granted",),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if mail.template not in self.templates and mail.roles.isdisjoint(roles.APPROVER):
            return action.doubted("The mail does not answer a request for approval")
        if action.name == "approval.granted" and (found := RESERVATION.first(mail.text)):
            return action.doubted(f"The yes may have a condition: “{found.quote}”")
        return action

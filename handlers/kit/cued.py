"""The usual kind of handler: its actions declare their cues, and it only has to fill in a payload."""

from functools import cached_property

from handlers.kit.asking import with_missing_values
from handlers.kit.contract import Action, Handler, Resolution, Router, Unsure
from handlers.kit.cues import CueFinder, main_news
from handlers.kit.phrases import Phrases
from handlers.kit.stance import undenied
from handlers.kit.view import Mail
from handlers.kit.vocabulary.grammar import RETRACTION


class CuedHandler(Handler):
    def resolve(self, mail: Mail, router: Router) -> Resolution:
        action = self._named(mail)
        if action is None:
            return Unsure("The mail states none of this category's actions")
        found = self.complete(mail, action)
        if not isinstance(found, Action):
            return found
        spec = next((spec for spec in self.actions if spec.name == found.name), None)
        if spec is None:
            return found
        caveat = undenied(self._caveats[spec.name], mail.text, mail.own_subject)
        found = found.unless(caveat, f"These words may mean that it is not {spec.name}")
        if mail.suggestion and mail.suggestion.consulted:
            return found
        return with_missing_values(found, spec, mail, router, step=self.category)

    def complete(self, mail: Mail, action: Action) -> Resolution:
        """Adds the payload to an action that a cue, a rule or a model has named, or finds that it does not hold."""
        return action

    @cached_property
    def _finder(self) -> CueFinder:
        return CueFinder([self])

    @cached_property
    def _caveats(self) -> dict[str, Phrases]:
        return {spec.name: Phrases(spec.caveats, RETRACTION) for spec in self.actions}

    def _named(self, mail: Mail) -> Action | None:
        if mail.suggestion:
            return Action(mail.suggestion.action, evidence=mail.suggestion.evidence)
        news = main_news(self._finder.find(mail))
        if not news:
            shown = (spec for spec in self.actions if mail.documents_of(*spec.documents))
            return next((Action(spec.name) for spec in shown), None)
        action = Action(news[0].action.name, evidence=news[0].match.quote)
        if news[0].match.weak:
            return action.doubted("The mail only hints at it")
        if rival := next((cue for cue in news[1:] if cue.strong), None):
            return action.doubted(f"The mail can also be read as {rival.action.name}")
        return action

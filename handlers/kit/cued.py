"""The usual kind of handler: its actions declare their cues, and it only has to fill in a payload."""

from handlers.kit.contract import Action, Handler, Resolution, Router, Unsure
from handlers.kit.cues import find_cues, main_news
from handlers.kit.view import Mail


class CuedHandler(Handler):
    def resolve(self, mail: Mail, router: Router) -> Resolution:
        news = main_news(find_cues(self.actions, mail))
        if not news:
            return Unsure("The mail states none of this category's actions")
        first = news[0]
        action = Action(first.action.name, evidence=first.match.quote)
        if rival := next((cue for cue in news[1:] if cue.strong), None):
            action = action.doubted(f"The mail can also be read as {rival.action.name}")
        return self.complete(mail, action)

    def complete(self, mail: Mail, action: Action) -> Resolution:
        """Adds the payload to an action that a cue, a rule or a model has named, or finds that it does not hold."""
        return action

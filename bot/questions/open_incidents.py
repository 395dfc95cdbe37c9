"""Lists the open incidents."""

from bot.cards.locale import Styled
from bot.model.action import PLACE
from bot.model.card import Card
from bot.model.incident import Incident
from bot.model.phrase import Phrase, say
from bot.questions.question import MOST_LISTED, Asked, Question


class OpenIncidents(Question):
    name = "open-incidents"
    rank = 23
    takes = PLACE | {"service"}
    examples = ("example.incidents",)
    refines = "status"
    words = (
        r"\b(?:incidents|(?:open|active|ongoing) incident|incident list|(?:what's|what is|anything) firing)\b",
        r"\b(?:open|active|current|any|what|which|list|show|firing)\b[^,]{0,12}\balerts\b|^alerts\W*$",
        r"(?:未恢复|没恢复|未解决|未关闭|当前|现在|目前|正在|哪些|什么|啥|所有|有)的?(?:告警|报警|事故)(?!事件)",
        r"(?:[未没](?:恢复|解决|关闭))的?故障|故障还?[未没](?:恢复|解决)|(?:告警|报警|事故|故障)列表",
    )

    def answer(self, asked: Asked) -> Card:
        locale, guard, places, service = asked.locale, asked.guard, asked.places(), asked.intent.service
        with asked.store.read() as tx:
            everywhere = tx.incidents.open()
        found = [
            incident
            for incident in everywhere
            if guard.sees_incident(asked.person, incident)
            and any(
                service in (None, incident.service) or incident.may_be_about(place, service or "")
                for place in guard.places_of(incident)
                if place in places
            )
        ]
        found.sort(key=lambda incident: (incident.is_of_a_drill, -incident.started_at))
        rows: list[Styled] = [(say("incidents.total", count=len(found)) if found else say("incidents.none"), "lead")]
        rows += [(_row(incident), "plain" if incident.is_of_a_drill else "warning") for incident in found[:MOST_LISTED]]
        withheld = not (service or all(guard.sees_everything(asked.person, place) for place in guard.site.places))
        notes: list[Styled] = [
            (say("incidents.open_one", incident=found[0].id) if found else say("incidents.from_alerts"), "muted"),
            (say("answer.withheld") if withheld else None, "muted"),
        ]
        return Card(
            title=" · ".join(filter(None, (locale(say("incidents.title")), service))),
            tone="warning" if found else "neutral",
            lines=(*locale.lines(rows), *locale.and_more(len(found), MOST_LISTED), *locale.lines(notes)),
        )


def _row(incident: Incident) -> Phrase:
    place = "/".join(filter(None, (incident.cluster, incident.namespace)))
    subject = " · ".join(filter(None, (incident.id, place, incident.service)))
    row = say("incidents.row", subject=subject, alert=incident.headline, at=incident.started_at)
    drill = incident.alerting.drill if incident.alerting else ""
    return say("incidents.of_a_drill", row=row, task=drill) if drill else row

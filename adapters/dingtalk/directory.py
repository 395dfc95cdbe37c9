"""The `Directory` port: a user's employee number."""

from adapters.dingtalk.api import Api, Refused
from bot.model.chat import DirectoryEntry

NO_SUCH_MEMBER = ("33012", "50002", "60121")


def look_up(api: Api, user_id: str) -> DirectoryEntry | None:
    try:
        answer = api.call("POST", "/topapi/v2/user/get", {"userid": user_id})
    except Refused as refusal:
        if refusal.code in NO_SUCH_MEMBER:
            return None
        raise
    match answer:
        case {"result": {"job_number": str(number)}} if number.strip():
            return DirectoryEntry(staff_id=number.strip())
    return None

from bot.model.base import Json


class ApiError(Exception):
    """A request that the API server turns down, with the `Status` that it answers."""

    def __init__(self, code: int, reason: str, message: str, details: Json | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status: Json = {
            "apiVersion": "v1",
            "kind": "Status",
            "status": "Failure",
            "code": code,
            "reason": reason,
            "message": message,
            "details": details or {},
        }


def bad_request(message: str) -> ApiError:
    return ApiError(400, "BadRequest", message)

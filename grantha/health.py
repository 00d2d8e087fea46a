from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from imports.work.supervisor import workers_alive


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """Open to anyone, so it says yes or no and nothing more."""
    try:
        state = {"database": True, "workers": workers_alive()}
    except DatabaseError:
        state = {"database": False, "workers": False}
    return JsonResponse(state, status=200 if all(state.values()) else 503)

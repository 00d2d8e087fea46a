"""Names to resolve: one line for each unknown spelling."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from catalog.admin.base import ListAdmin, page_of
from catalog.admin.reporting import report
from catalog.errors import Refusal
from catalog.lexicon import current_lexicon
from imports.admin.answer_forms import MAY_ANSWER, answer_forms, save_posted_answers
from imports.review import names

NAMES_A_PAGE = 20


class NamesAdmin(ListAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.page("", self.resolve, "changelist", permission="imports.view_mention", post=MAY_ANSWER)]

    def resolve(self, request: HttpRequest) -> HttpResponse | None:
        if request.method == "POST":
            try:
                action = save_posted_answers(request)
            except Refusal as refusal:
                # Shown again with every answer still chosen.
                messages.error(request, str(refusal))
            else:
                report(request, action)
                return None
        page = page_of(request, names.unknown_names(), NAMES_A_PAGE)
        questions = answer_forms(names.in_detail(list(page)), current_lexicon(), request.POST or None)
        return self.render(
            request, "admin/imports/names.html", title="Names to resolve", page=page, questions=questions
        )

from django.contrib import admin
from django.urls import path
from django.views.generic import RedirectView

from grantha.health import health

admin.autodiscover()

handler400 = "grantha.web.bad_request"
handler500 = "grantha.web.server_error"

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("health", health),
    path("admin/", admin.site.urls),
]

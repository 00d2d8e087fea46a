from django.contrib.sitemaps import views as sitemaps
from django.urls import path, re_path

from catalog.publishing import FACETS
from catalog.views import browsing, krithis
from catalog.views.sitemaps import SITEMAPS

app_name = "reader"
urlpatterns = [
    path("krithis/", browsing.home, name="home"),
    path("krithis/all/", browsing.every_krithi, name="all"),
    path("krithis/<uuid:id>/", krithis.krithi, name="krithi"),
    path("krithis/sets/", browsing.sets, name="sets"),
    path("krithis/sets/<uuid:id>/", browsing.one_set, name="set"),
    path("sitemap.xml", sitemaps.index, {"sitemaps": SITEMAPS, "sitemap_url_name": "reader:sitemap"}, name="sitemaps"),
    path("sitemap-<slug:section>.xml", sitemaps.sitemap, {"sitemaps": SITEMAPS}, name="sitemap"),
]
for facet in FACETS.values():
    start, options = f"krithis/{facet.plural}/", {"facet": facet}
    urlpatterns.append(path(start, browsing.values, options, name=facet.plural))
    if facet.kind:
        urlpatterns.append(path(f"{start}<uuid:value>/", browsing.one_value, options, name=facet.name))
    else:  # any text, even with a slash or a line break
        urlpatterns.append(re_path(rf"^{start}(?P<value>[\s\S]+)/$", browsing.one_value, options, name=facet.name))

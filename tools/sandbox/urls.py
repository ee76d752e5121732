from config import urls
from games.sandbox import pages

urlpatterns = [*pages.urlpatterns, *urls.urlpatterns]

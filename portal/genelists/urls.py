from django.urls import URLPattern

app_name = "genelists"
urlpatterns: list[URLPattern] = []

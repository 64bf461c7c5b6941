from django.urls import URLPattern

app_name = "recipes"
urlpatterns: list[URLPattern] = []

"""The address of a result's Methods page."""

from django.urls import path

from portal.provenance import views

app_name = "provenance"
urlpatterns = [path("results/<uuid:id>/methods", views.result, name="result")]

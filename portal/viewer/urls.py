"""The addresses that the viewer asks."""

from django.urls import path

from portal.viewer import views

app_name = "viewer"
urlpatterns = [
    path("results/<uuid:id>/view/tile", views.tile, name="tile"),
    path("results/<uuid:id>/view/stored", views.stored, name="stored"),
    path("results/<uuid:id>/view/profiles", views.profiles, name="profiles"),
    path("results/<uuid:id>/view/genes", views.details, {"side": "genes"}, name="genes"),
    path("results/<uuid:id>/view/arrays", views.details, {"side": "arrays"}, name="arrays"),
    path("results/<uuid:id>/view/exports", views.export, name="exports"),
    path("results/<uuid:id>/view/cut", views.cut, name="cut"),
    path("viewer/palette", views.remember_palette, name="palette"),
]

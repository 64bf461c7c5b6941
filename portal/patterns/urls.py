"""The addresses of the pages that go with partitions and correlated genes."""

from django.urls import path

from portal.patterns import views

app_name = "patterns"
urlpatterns = [
    path("results/<uuid:id>/correlated", views.correlated, name="correlated"),
    path("results/<uuid:id>/heatmap", views.heatmap, name="heatmap"),
    path("results/<uuid:id>/partitions/<int:number>/save", views.save_partition, name="save"),
]

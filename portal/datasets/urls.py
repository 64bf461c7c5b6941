"""The addresses of the dataset pages."""

from django.urls import path

from portal.datasets import views

app_name = "datasets"
urlpatterns = [
    path("datasets/example", views.add_example, name="example"),
    path("datasets/<uuid:id>/", views.dataset, name="dataset"),
    path("datasets/<uuid:id>/upload/<int:number>", views.uploaded_file, name="upload"),
    path("datasets/<uuid:id>/rename", views.rename, name="rename"),
    path("datasets/<uuid:id>/delete", views.delete, name="delete"),
]

def test_a_working_portal_is_healthy(db, client):
    assert client.get("/healthz").json() == {"ok": True, "failing": []}


def test_a_data_folder_that_cannot_be_written_is_named(db, client, settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path / "gone"
    response = client.get("/healthz")
    assert (response.status_code, response.json()["failing"]) == (503, ["storage"])


def test_a_foreign_host_name_is_refused_with_the_remedy(db, client):
    response = client.get("/healthz", headers={"Host": "rebound.example"})
    assert response.status_code == 400
    assert "CONCOLOR_ALLOWED_HOSTS" in response.text

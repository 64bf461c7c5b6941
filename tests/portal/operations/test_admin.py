import pytest
from django.db import connection
from django.db.models.functions import Now
from django.test import Client
from django.test.utils import CaptureQueriesContext

from portal.accounts.models import Invitation, PasswordReset, Token, User
from portal.fairness import storage
from portal.fairness.models import Allowance
from portal.jobs.models import Worker
from portal.results.work import start_method


@pytest.fixture
def waiting(dataset):
    return start_method(dataset.owner, dataset, "cluster", {}, [])


def script_of(user):
    return Client(headers={"Authorization": f"Bearer {Token.issue(user, 'script')}"})


def test_the_overview_counts_a_users_things_and_names_none(as_admin, result, waiting, owner):
    listed = as_admin.get("/api/admin/users?q=OWN").json()["items"]
    assert [(u["results"], u["queued"], u["running"]) for u in listed] == [(1, 1, 0)]
    assert listed[0]["stored_bytes"] == storage.used(owner) > 0
    assert as_admin.get("/api/admin/queue").json()["items"][0]["method"] == "cluster"
    for path in ("/admin/", f"/admin/users/{owner.pk}/", "/api/admin/users", "/api/admin/queue"):
        text = as_admin.get(path).text
        assert "owner" in text
        assert "yeast" not in text


def test_the_overview_takes_as_many_queries_for_many_users(as_admin, waiting):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            as_admin.get("/admin/")
        return len(captured)

    few = queries()
    User.objects.bulk_create(User(username=f"user{number}") for number in range(70))
    assert queries() == few
    assert "user69" in as_admin.get("/admin/?users=2").text


def test_the_lack_of_a_worker_is_pointed_out(as_admin):
    assert "No worker is running" in as_admin.get("/admin/").text
    Worker.objects.create(name="bench:7", slots=2, cores=2, memory=10**9, seen=Now())
    assert "bench:7" in as_admin.get("/admin/").text
    assert as_admin.get("/api/admin").json()["workers"][0]["name"] == "bench:7"


def test_an_owner_is_told_who_cancelled(as_admin, waiting):
    as_admin.post(f"/admin/queue/{waiting.id}/cancel")
    waiting.refresh_from_db()
    assert (waiting.state, waiting.error) == ("cancelled", "An administrator cancelled this job.")


def test_closing_an_account_ends_its_sessions_tokens_links_and_analyses(as_admin, owner, as_owner, waiting):
    script = script_of(owner)
    PasswordReset.link_for(owner, "")
    as_admin.post(f"/admin/users/{owner.pk}/standing", {"active": "no"})
    assert (as_owner.get("/").status_code, script.get("/api/jobs").status_code) == (302, 401)
    assert as_admin.post(f"/admin/users/{owner.pk}/reset-link").status_code == 422
    as_admin.post(f"/admin/users/{owner.pk}/standing", {"active": "yes"})
    assert script.get("/api/jobs").status_code == 200
    assert not PasswordReset.objects.exists()
    assert script.get(f"/api/jobs/{waiting.id}").json()["error"] == "The account was closed."


def test_an_administrator_makes_and_unmakes_others_but_not_themselves(as_admin, admin, owner, as_owner):
    as_admin.post(f"/admin/users/{owner.pk}/standing", {"admin": "yes"})
    assert as_owner.post("/accounts/invitations/").status_code == 200
    as_admin.post(f"/admin/users/{owner.pk}/standing", {"admin": "no"})
    assert (as_owner.get("/admin/").status_code, Invitation.objects.count()) == (404, 0)
    for change in ("admin", "active"):
        assert as_admin.post(f"/admin/users/{admin.pk}/standing", {change: "no"}).status_code == 422


def test_limits_are_set_in_gigabytes_and_shown_to_their_user(as_admin, owner, as_owner):
    address = f"/admin/users/{owner.pk}/limits"
    assert "greater than or equal to 1" in as_admin.post(address, {"running_jobs": 0}).text
    assert 'value="1.5"' in as_admin.post(address, {"storage_bytes": "1.5"}, follow=True).text
    assert "0 bytes of 1.5 GB" in as_owner.get("/accounts/").text
    change = {"limits": {"running_jobs": 3}}
    limits = as_admin.patch(f"/api/admin/users/{owner.pk}", change, "application/json").json()["limits"]
    assert (limits["storage_bytes"], limits["running_jobs"]) == (1_500_000_000, 3)
    as_admin.post(address, {})
    assert Allowance.of(owner).storage_bytes is None


def test_a_token_alone_opens_no_way_in(admin, owner):
    script, user = script_of(admin), f"/api/admin/users/{owner.pk}"
    assert script.post(f"/admin/users/{owner.pk}/reset-link").status_code == 422
    for send, path, body in [
        (script.post, f"{user}/reset-link", {}),
        (script.post, "/api/admin/invitations", {}),
        (script.patch, user, {"admin": True}),
    ]:
        assert send(path, body | {"password": "a guess"}, "application/json").status_code == 422
        assert send(path, body | {"password": "the keeper's word"}, "application/json").status_code == 200


def test_an_invitation_is_logged_and_can_be_listed_and_revoked_by_a_script(as_admin, admin, caplog):
    caplog.set_level("INFO", "portal")
    as_admin.post("/accounts/invitations/", {"name": "Grace"})
    assert f"{admin} made an invitation" in caplog.text
    script = script_of(admin)
    (listed,) = script.get("/api/admin/invitations").json()["items"]
    assert (listed["name"], listed["expired"]) == ("Grace", False)
    assert script.delete(f"/api/admin/invitations/{listed['id']}").status_code == 204
    assert not Invitation.objects.exists()

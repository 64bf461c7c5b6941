"""Reviewers' links: how they are made, what they open and how they end."""

import pytest
from django.test import Client

from portal.accounts.models import User
from portal.fairness.models import Allowance
from portal.jobs.models import Job
from portal.keeping.trash import put_in_trash
from portal.sharing import links
from portal.sharing.models import Link
from tests.portal.fixtures import hold_link, make_result, run_jobs

JSON = "application/json"


@pytest.fixture
def link(client, result):
    return hold_link(client, result)


def export(client, result):
    url = f"/results/{result.id}/view/exports"
    return client.post(url, {"kind": "gene-tree"}, JSON, headers={"X-Requested-With": "fetch"})


def test_the_secret_is_in_the_fragment_shown_once_and_stored_hashed(client, result, as_owner):
    url = as_owner.post(f"/api/jobs/{result.id}/links", {"name": "Reviewer 2"}, JSON).json()["url"]
    page, secret = url.split("#")
    assert page == "http://testserver/review"
    assert client.post(page, {"secret": secret}).json() == {"page": result.get_absolute_url()}
    later = [as_owner.get(url).text for url in (f"/api/jobs/{result.id}/links", f"/share/jobs/{result.id}")]
    assert all("Reviewer 2" in text for text in later)
    assert secret not in str([later, list(Link.objects.values()), dict(client.session)])


def test_a_link_opens_no_other_result_of_the_same_dataset(client, link, dataset, as_stranger, result):
    url = f"/api/jobs/{make_result(dataset).id}"
    hold_link(as_stranger, result)
    assert (client.get(url).status_code, as_stranger.get(url).status_code) == (401, 404)
    assert as_stranger.get("/api/jobs").json()["count"] == 0


def test_a_holder_is_not_told_whose_it_is(client, link, result):
    User.objects.filter(pk=result.owner_id).update(username="pbrown")
    for url in (result.get_absolute_url(), f"/api/jobs/{result.id}", f"/api/jobs/{result.id}/files/run.json"):
        assert b"pbrown" not in client.get(url).getvalue()


@pytest.mark.parametrize(
    "end",
    [links.revoke, lambda link: put_in_trash(link.result), lambda link: User.objects.update(is_active=False)],
    ids=["revoked", "trashed", "account closed"],
)
def test_a_link_ends_at_once_for_those_who_have_it_open(client, link, result, end):
    urls = [export(client, result).json()["job"], f"/results/{result.id}/view/genes"]
    assert [client.get(url).status_code for url in urls] == [200, 200]
    end(link)
    assert [client.get(url).status_code for url in urls] == [404, 404]
    assert not Job.objects.filter(state="queued", parent__trashed=None, owner__is_active=True)


def test_a_holder_sees_their_own_exports_and_not_the_owners(client, link, result, as_owner):
    mine, owners = (export(each, result).json()["job"] for each in (client, as_owner))
    run_jobs()
    assert client.get(client.get(mine).json()["files"][0]["url"]).getvalue().startswith(b"(")
    assert client.get(owners).status_code == 401


def test_a_links_exports_are_rationed(client, link, result, monkeypatch):
    monkeypatch.setattr(links, "EXPORTS_A_DAY", 4)
    monkeypatch.setattr(links, "EXPORTS_KEPT", 3)
    for refusal in ("still being made", "4 exports a day"):
        assert [export(client, result).status_code for _ in range(2)] == [200, 200]
        assert refusal in export(client, result).json()["detail"]
        run_jobs()
    assert Job.objects.filter(parent=result).count() == 3


def test_a_holder_is_not_told_of_the_owners_storage(client, link, result):
    Allowance.objects.create(user=result.owner, storage_bytes=1)
    assert export(client, result).json()["detail"].startswith("This link cannot export")


def test_opening_a_link_needs_the_pages_own_token(result):
    assert Client(enforce_csrf_checks=True).post("/review", {"secret": "any"}).status_code == 403


def test_a_holder_is_not_warned_of_what_only_others_have_lost(client, link, result, dataset, as_owner):
    put_in_trash(dataset)
    assert "is in the trash" in as_owner.get(result.get_absolute_url()).text
    assert "is in the trash" not in client.get(result.get_absolute_url()).text


def test_a_reviewer_whose_session_has_ended_is_told_to_open_the_link_again(client, result):
    assert "Open that link again" in client.get(result.get_absolute_url(), follow=True).text
    assert "Open that link again" not in client.get("/", follow=True).text

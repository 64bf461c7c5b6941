"""The page that tells how a result was made."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from portal.jobs.models import Job
from portal.owned import visible_or_404

DEEPEST_INDENT = 4


@require_safe
def result(request: HttpRequest, id: UUID) -> HttpResponse:
    from portal.provenance.account import account_of

    job = visible_or_404(request, Job.objects.results(), id)
    if not job.is_done:
        return redirect(job)
    account = account_of(job, request.user)
    chain = [(link.event, link.source, min(link.event.depth, DEEPEST_INDENT)) for link in account.chain]
    is_branched = any(link.event.depth for link in account.chain)
    context = {"job": job, "account": account, "chain": chain, "is_branched": is_branched}
    return render(request, "provenance/result.html", context)

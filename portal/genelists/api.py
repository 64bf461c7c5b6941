from ninja import Router

router = Router(tags=["gene lists"])

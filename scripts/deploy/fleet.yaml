# An Agones Fleet that keeps a few servers ready, each of which hosts one match. It needs
#   kubectl create secret generic reprise --from-file=secret --from-file=key
# and a ReadWriteMany claim named reprise-replays. Set both `image`s to where you pushed yours, and
# --results-url to your backend.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: reprise
spec:
  replicas: 2
  # Set on the allocated servers that an update, or scaling down, no longer wants.
  allocationOverflow:
    annotations:
      reprise/drain: "true"
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: TCPUDP
      health:
        initialDelaySeconds: 5
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7780"
        spec:
          # Longer than drain_ms and last_results_ms together.
          terminationGracePeriodSeconds: 930
          # fsGroup is not applied to a ReadWriteMany claim, so the pod's folder is made for it.
          initContainers:
            - name: make-folder
              image: reprise:latest
              command: [install, -d, -o, "65532", -g, "65532", /replays/$(POD_NAME)]
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              securityContext:
                runAsUser: 0
                allowPrivilegeEscalation: false
              volumeMounts:
                - name: replays
                  mountPath: /replays
          containers:
            - name: reprise
              image: reprise:latest
              args:
                - serve
                - --agones
                - --matches=1
                - --no-create # Only an allocation's reprise/match, or the admin API, starts one.
                - --audience=reprise
                - --listen=0.0.0.0:7777
                - --http=0.0.0.0:7780 # The sidecar has 8080, 9357 and 9358.
                - --secret-file=/run/secrets/reprise/secret
                - --other-secret-file=/run/secrets/reprise/other-secret
                - --key-file=/run/secrets/reprise/key
                - --results-url=http://backend/results
                - --limit=drain_ms=600000
                - --limit=last_results_ms=300000
                - --record=/replays/$(POD_NAME)
                - --log-json
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              resources:
                requests:
                  cpu: 50m
                  memory: 32Mi
                limits:
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
              volumeMounts:
                - name: secret
                  mountPath: /run/secrets/reprise
                  readOnly: true
                - name: replays
                  mountPath: /replays
          volumes:
            - name: secret
              secret:
                secretName: reprise
            - name: replays
              persistentVolumeClaim:
                claimName: reprise-replays
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: reprise
spec:
  fleetName: reprise
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 100

apiVersion: v1
kind: Service
metadata:
  name: shop
  labels:
    app: shop
spec:
  type: NodePort
  selector:
    app: shop
  ports:
  - name: http
    port: 80
    targetPort: 8080
  - name: metrics
    port: 9090
    protocol: TCP
---
apiVersion: v1
kind: Service
metadata:
    name: wide
spec:
    clusterIP: None
    ports:
        - port: 6379
          name: redis
    selector:
        app: db
